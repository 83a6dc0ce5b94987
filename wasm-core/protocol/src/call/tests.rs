use serde_json::{Value, json};

use super::*;

fn parse(name: &str, arguments: Value) -> Result<Call, String> {
    Call::parse(name, &arguments, &[name]).map_err(|error| error.to_string())
}

#[test]
fn loose_types_and_filler_values_are_forgiven() {
    let page = Page::Url("https://example.com/a".parse().unwrap());
    let call = parse("read_page", json!({"url": " example.com/a ", "tab": 0, "part": "2", "find": ""}));
    assert_eq!(call, Ok(Call::ReadPage { page, excerpt: Excerpt::Part(2) }));

    let call = parse("type", json!({"ref": 7, "text": 42, "submit": "True"}));
    assert_eq!(call, Ok(Call::Type { element: Ref(7), text: "42".into(), submit: true, consequential: false }));
    assert_eq!(parse("type", json!({"ref": "e7", "text": " "})).unwrap().query(), Some(" "));
    assert_eq!(parse("done", Value::Null), Ok(Call::Done { answer: String::new(), success: true }));
    assert!(parse("select", json!({"ref": "e1", "option": "Yes", "consequential": "true"})).unwrap().is_flagged());
}

#[test]
fn a_click_has_a_count_a_button_keys_and_a_point() {
    let given = json!({"x": "12px", "y": 3.5, "count": "2", "button": "Right", "modifiers": ["ctrl", "Shift"]});
    let Ok(Call::Click { at, click, .. }) = parse("click", given) else { panic!() };
    assert_eq!(at, Place { element: None, point: Some(Point { x: 12.0, y: 3.5 }) });
    assert_eq!((click.count, click.button.bit(), &*click.keys()), (2, 2, "Control+Shift"));

    let filled = json!({"ref": "e1", "x": 0, "y": 0, "count": 0, "button": "", "modifiers": [], "force": null});
    assert_eq!(parse("click", filled), parse("click", json!({"ref": "e1"})));
}

#[test]
fn a_call_that_cannot_be_made_as_written_is_told_why() {
    for (tool, arguments, named) in [
        ("click", json!({}), "needs a `ref`"),
        ("click", json!({"ref": "e1", "x": 4}), "both `x` and `y`"),
        ("click", json!({"x": "NaN", "y": 1}), "`x` must be a number"),
        ("click", json!({"ref": "e1", "count": 258}), "`count` must"),
        ("click", json!({"ref": "e1", "modifiers": "Control+K"}), "`modifiers` must"),
        ("click", json!({"ref": "e1", "double": true}), "no argument `double`"),
        ("type", json!({"ref": "#city", "text": ""}), "is not a ref"),
        ("type", json!({"ref": "e1"}), "`text` must"),
        ("type", json!("{\"ref"), "not a JSON object"),
        ("scroll", json!({"direction": "north"}), "one of up, down"),
        ("tab", json!({"action": "switch"}), "`id` must"),
        ("fly", json!({}), "no such tool"),
    ] {
        let error = parse(tool, arguments).unwrap_err();
        assert!(error.contains(named), "{error}");
    }
    assert!(Call::parse("click", &json!({"ref": "e1"}), &["note"]).is_err());
}

#[test]
fn every_tool_takes_what_its_schema_offers_and_is_stored_whole() {
    let example = |(name, schema): (&String, &Value)| {
        let value = match (name.as_str(), schema["type"].as_str()) {
            _ if schema["enum"].is_array() => schema["enum"][1].clone(),
            ("modifiers", _) => json!("Alt"),
            ("url", _) => json!("https://example.com/"),
            (_, Some("string")) => json!("e4"),
            (_, Some("boolean")) => json!(true),
            _ => json!(2),
        };
        (name.clone(), value)
    };
    assert_eq!(specs().len(), 24);
    for spec in specs() {
        let arguments = spec.parameters["properties"].as_object().unwrap().iter().map(example).collect();
        let call = parse(&spec.name, Value::Object(arguments)).unwrap();
        assert_eq!(call.tool(), spec.name);
        assert_eq!(serde_json::from_str::<Call>(&serde_json::to_string(&call).unwrap()).unwrap(), call);
        assert!(spec.description.ends_with('.'), "{spec:?}");
    }
}

#[test]
fn a_schema_has_only_types_choices_and_descriptions() {
    let scroll = specs().into_iter().find(|spec| spec.name == "scroll").unwrap();
    let direction = json!({"type": "string", "enum": ["up", "down", "left", "right", "top", "bottom"]});
    let properties = json!({"direction": direction, "ref": {"type": "string"}});
    assert_eq!(scroll.parameters, json!({"type": "object", "properties": properties, "required": ["direction"]}));
}
