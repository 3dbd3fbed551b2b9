//! A tool's parameters: the schema that a model is shown, and the reading of what it sends.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use signet_harness::hint::did_you_mean;
use signet_harness::text;

/// A field with `#[schemars(extend("unlisted" = true))]` is accepted, but is not worth every request's tokens.
const UNLISTED: &str = "unlisted";
/// The rest of what schemars writes costs tokens, and some providers refuse it.
const SHOWN_KEYWORDS: [&str; 6] =
    ["type", "items", "properties", "additionalProperties", "required", "description"];

pub(super) fn listed<A: JsonSchema>() -> Value {
    let mut schema = plain(&generate::<A>());
    if schema["properties"].is_null() {
        schema["properties"] = Map::new().into();
    }
    schema
}

/// Models send `null` or `""` for what they mean to leave out, and quote numbers; both are taken as meant.
/// A failure is a sentence for the model.
pub(super) fn read<A: JsonSchema + DeserializeOwned>(mut given: Map<String, Value>) -> Result<A, String> {
    let schema = generate::<A>();
    given.retain(|_, value| !value.is_null() && value.as_str().is_none_or(|text| !text.trim().is_empty()));
    for (name, value) in &mut given {
        let Some(parameter) = schema["properties"].get(name) else { return Err(unknown(name, &schema)) };
        let wants_text = type_of(parameter) == "string";
        match value {
            Value::Number(number) if wants_text => *value = number.to_string().into(),
            Value::String(quoted) if !wants_text => {
                if let Ok(meant) = serde_json::from_str(quoted) {
                    *value = meant;
                }
            }
            _ => {}
        }
    }
    let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    if let Some(missing) = required.find(|name| !given.contains_key(*name)) {
        return Err(format!("`{missing}` is required"));
    }
    serde_path_to_error::deserialize(given)
        .map_err(|error| format!("`{}`: {}", error.path(), text::one_line(&error.inner().to_string(), 300)))
}

fn generate<A: JsonSchema>() -> Value {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<A>().into()
}

fn plain(schema: &Value) -> Value {
    let mut shown = Map::new();
    for keyword in SHOWN_KEYWORDS {
        let value = match (keyword, &schema[keyword]) {
            (_, Value::Null | Value::Bool(_)) => continue,
            ("type", _) => type_of(schema).clone(),
            ("properties", _) => listed_properties(schema).map(|(name, it)| (name, plain(it))).collect(),
            ("items" | "additionalProperties", inner) => plain(inner),
            (_, value) => value.clone(),
        };
        shown.insert(keyword.into(), value);
    }
    shown.into()
}

/// That of an optional field is `[TYPE, "null"]`.
fn type_of(schema: &Value) -> &Value {
    schema["type"].get(0).unwrap_or(&schema["type"])
}

fn listed_properties(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let properties = schema["properties"].as_object().into_iter().flatten();
    properties
        .filter(|(_, property)| property[UNLISTED].is_null())
        .map(|(name, property)| (name.as_str(), property))
}

fn unknown(name: &str, schema: &Value) -> String {
    let known: Vec<_> = listed_properties(schema).map(|(name, _)| name).collect();
    let suggestion = did_you_mean(name, known.iter().copied());
    format!("`{}` is not among the arguments ({}){suggestion}", text::one_line(name, 80), known.join(", "))
}
