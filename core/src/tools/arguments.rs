//! A tool's parameters: the schema that a model is shown, and the checks on what it sends.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::ToolError;
use crate::hint::did_you_mean;
use crate::text;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Text,
    Integer,
    Number,
    Flag,
    /// Given by its own schema.
    Structure(fn() -> Value),
}

#[derive(Clone, Copy, PartialEq)]
enum Presence {
    Required,
    Optional,
    /// Accepted, for models that learnt the TypeScript Signet's tools, but not worth every request's tokens.
    Unlisted,
}

#[derive(Clone, Copy)]
pub(super) struct Parameter {
    name: &'static str,
    kind: Kind,
    presence: Presence,
    about: &'static str,
}

pub(super) const fn required(name: &'static str, kind: Kind, about: &'static str) -> Parameter {
    Parameter { name, kind, presence: Presence::Required, about }
}

pub(super) const fn optional(name: &'static str, kind: Kind, about: &'static str) -> Parameter {
    Parameter { name, kind, presence: Presence::Optional, about }
}

pub(super) const fn unlisted(name: &'static str, kind: Kind) -> Parameter {
    Parameter { name, kind, presence: Presence::Unlisted, about: "" }
}

pub(super) const ALL_PROJECTS: Parameter = optional("all_projects", Kind::Flag, "");

fn listed(parameters: &[Parameter]) -> impl Iterator<Item = &Parameter> {
    parameters.iter().filter(|parameter| parameter.presence != Presence::Unlisted)
}

fn required_names(parameters: &[Parameter]) -> impl Iterator<Item = &'static str> {
    parameters
        .iter()
        .filter(|parameter| parameter.presence == Presence::Required)
        .map(|parameter| parameter.name)
}

pub(super) fn schema(parameters: &[Parameter]) -> Value {
    let property = |parameter: &Parameter| {
        let mut schema = match parameter.kind {
            Kind::Text => json!({"type": "string"}),
            Kind::Integer => json!({"type": "integer"}),
            Kind::Number => json!({"type": "number"}),
            Kind::Flag => json!({"type": "boolean"}),
            Kind::Structure(schema) => schema(),
        };
        if !parameter.about.is_empty() {
            schema["description"] = parameter.about.into();
        }
        (parameter.name, schema)
    };
    let mut schema = Value::from_iter([
        ("type", "object".into()),
        ("properties", Value::from_iter(listed(parameters).map(property))),
    ]);
    if required_names(parameters).next().is_some() {
        schema["required"] = required_names(parameters).collect();
    }
    schema
}

/// Arguments whose names are all known, with none missing.
pub(super) struct Arguments(Map<String, Value>);

impl Arguments {
    /// Models send `null` or `""` for what they mean to leave out, and quote numbers; both are taken as meant.
    pub fn checked(parameters: &[Parameter], mut given: Map<String, Value>) -> Result<Self, ToolError> {
        given
            .retain(|_, value| !value.is_null() && value.as_str().is_none_or(|text| !text.trim().is_empty()));
        for (name, value) in &mut given {
            let Some(parameter) = parameters.iter().find(|parameter| parameter.name == name) else {
                let known: Vec<_> = listed(parameters).map(|parameter| parameter.name).collect();
                let (suggestion, name) =
                    (did_you_mean(name, known.iter().copied()), text::one_line(name, 80));
                return Err(ToolError::Refused(format!(
                    "`{name}` is not among the arguments ({}){suggestion}",
                    known.join(", ")
                )));
            };
            let meant = match (parameter.kind, &*value) {
                (Kind::Text, Value::Number(number)) => Some(number.to_string().into()),
                (Kind::Text, _) => None,
                (_, Value::String(quoted)) => serde_json::from_str(quoted).ok(),
                _ => None,
            };
            *value = meant.unwrap_or_else(|| value.take());
        }
        match required_names(parameters).find(|name| !given.contains_key(*name)) {
            Some(missing) => Err(ToolError::Refused(format!("`{missing}` is required"))),
            None => Ok(Self(given)),
        }
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T, ToolError> {
        serde_path_to_error::deserialize(&self.0).map_err(|error| {
            ToolError::Refused(format!(
                "`{}`: {}",
                error.path(),
                text::one_line(&error.inner().to_string(), 300)
            ))
        })
    }
}
