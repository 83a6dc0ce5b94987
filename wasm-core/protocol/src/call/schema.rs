//! The tools' schemas, which are derived from [`Call`].

use std::sync::LazyLock;

use gannet_llm::ToolSpec;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::Call;

pub struct Tool {
    pub name: String,
    description: String,
    pub parameters: Vec<Parameter>,
}

pub struct Parameter {
    pub name: String,
    /// A type of JSON Schema.
    pub kind: String,
    pub choices: Vec<Value>,
    pub is_required: bool,
    /// Its spaces count, and it may be empty.
    pub is_verbatim: bool,
    /// The model is told that it is required, and forgiven for leaving it out.
    is_expected: bool,
    description: Value,
}

pub static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let generator = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator();
    let schema = generator.into_root_schema_for::<Call>().to_value();
    schema["oneOf"].as_array().into_iter().flatten().map(Tool::of).collect()
});

/// Every tool, with no more than all providers understand.
pub fn specs() -> Vec<ToolSpec> {
    TOOLS.iter().map(Tool::spec).collect()
}

impl Tool {
    fn of(variant: &Value) -> Self {
        let is_required = |name: &str| variant["required"].as_array().is_some_and(|all| all.contains(&name.into()));
        let parameter = |(name, schema): (&String, &Value)| Parameter {
            name: name.clone(),
            // That of an `Option` is a list, with "null" second.
            kind: schema["type"].as_str().or(schema["type"][0].as_str()).unwrap_or_default().to_owned(),
            choices: schema["enum"].as_array().cloned().unwrap_or_default(),
            is_required: is_required(name),
            is_verbatim: schema["verbatim"] == true,
            is_expected: schema["expected"] == true,
            description: schema["description"].clone(),
        };
        let properties = variant["properties"].as_object().into_iter().flatten();
        Self {
            name: variant["properties"]["tool"]["const"].as_str().unwrap_or_default().to_owned(),
            description: variant["description"].as_str().unwrap_or_default().to_owned(),
            parameters: properties.filter(|(name, _)| *name != "tool").map(parameter).collect(),
        }
    }

    fn spec(&self) -> ToolSpec {
        let properties: Map<_, _> = self.parameters.iter().map(|it| (it.name.clone(), it.schema())).collect();
        let required = self.parameters.iter().filter(|it| it.is_required || it.is_expected);
        let required: Vec<_> = required.map(|it| &it.name).collect();
        let parameters = json!({"type": "object", "properties": properties, "required": required});
        ToolSpec { name: self.name.clone(), description: self.description.clone(), parameters }
    }
}

impl Parameter {
    fn schema(&self) -> Value {
        let mut schema = json!({"type": self.kind});
        if !self.choices.is_empty() {
            schema["enum"] = self.choices.clone().into();
        }
        if !self.description.is_null() {
            schema["description"] = self.description.clone();
        }
        schema
    }
}
