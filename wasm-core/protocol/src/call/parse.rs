//! Reads a call as a model wrote it. Small models are loose with types, so `"2"` will do for `2`.

use serde_json::{Map, Number, Value};

use super::{
    Call,
    schema::{Parameter, TOOLS, Tool},
};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BadCall {
    #[error("there is no such tool here. Use one of: {0}")]
    UnknownTool(String),
    #[error("the arguments are not a JSON object. Call again with valid JSON")]
    NotAnObject,
    #[error("`{name}` must be {expected}. Call again with it")]
    Argument { name: String, expected: String },
    #[error("this tool has no argument `{name}`, so nothing was done. Its arguments are: {known}")]
    Stray { name: String, known: String },
    #[error("{0}")]
    Invalid(String),
}

/// The model's warning is welcome on any call, since it can only add a card.
const WARNING: &str = "consequential";

impl Call {
    /// `offered` names the tools that the caller may use.
    pub fn parse(name: &str, arguments: &Value, offered: &[&str]) -> Result<Self, BadCall> {
        let tool = TOOLS.iter().find(|tool| tool.name == name && offered.contains(&name));
        let tool = tool.ok_or_else(|| BadCall::UnknownTool(offered.join(", ")))?;
        if !arguments.is_object() && !arguments.is_null() {
            return Err(BadCall::NotAnObject);
        }
        tool.check_names(arguments)?;

        let mut tidy = Map::new();
        tidy.insert("tool".to_owned(), name.into());
        tidy.insert(WARNING.to_owned(), (text_of(&arguments[WARNING]).eq_ignore_ascii_case("true")).into());
        for parameter in &tool.parameters {
            tidy.extend(parameter.read(&arguments[&parameter.name])?.map(|value| (parameter.name.clone(), value)));
        }
        serde_json::from_value(tidy.into()).map_err(|error| BadCall::Invalid(error.to_string()))
    }
}

impl Tool {
    /// An argument that was ignored would have the model believe in something that was not done.
    fn check_names(&self, arguments: &Value) -> Result<(), BadCall> {
        let known: Vec<&str> = self.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        let is_stray = |(name, value): &(&String, &Value)| {
            !known.contains(&name.as_str()) && *name != WARNING && **value != false && !text_of(value).trim().is_empty()
        };
        match arguments.as_object().into_iter().flatten().find(is_stray) {
            Some((name, _)) => Err(BadCall::Stray { name: format!("{name:.40}"), known: known.join(", ") }),
            None => Ok(()),
        }
    }
}

impl Parameter {
    /// The value in the type that the schema has for it, unless it is left out or blank.
    fn read(&self, given: &Value) -> Result<Option<Value>, BadCall> {
        if self.is_verbatim && !given.is_null() {
            return Ok(Some(given.as_str().map_or_else(|| given.to_string(), str::to_owned).into()));
        }
        let text = text_of(given);
        let text = text.trim();
        if text.is_empty() && !self.is_required {
            return Ok(None);
        }
        let value = match self.kind.as_str() {
            "boolean" => text.to_lowercase().parse().ok().map(Value::Bool),
            "integer" => text.trim_end_matches(".0").parse::<u32>().ok().map(Value::from),
            "number" => text.trim_end_matches("px").parse().ok().and_then(Number::from_f64).map(Value::Number),
            _ if !self.choices.is_empty() => self.choices.iter().find(|it| **it == text.to_lowercase()).cloned(),
            _ => (!text.is_empty()).then(|| text.into()),
        };
        value.map(Some).ok_or_else(|| BadCall::Argument { name: self.name.clone(), expected: self.expected() })
    }

    fn expected(&self) -> String {
        let choices: Vec<&str> = self.choices.iter().filter_map(Value::as_str).collect();
        match self.kind.as_str() {
            "boolean" => "true or false".to_owned(),
            "integer" => "a whole number".to_owned(),
            "number" => "a number".to_owned(),
            _ if !choices.is_empty() => format!("one of {}", choices.join(", ")),
            _ => "text".to_owned(),
        }
    }
}

/// Empty for what models write in the place of nothing.
fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Array(items) if items.is_empty() => String::new(),
        Value::Object(fields) if fields.is_empty() => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
