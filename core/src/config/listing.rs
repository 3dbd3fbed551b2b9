//! The merged layers as a flat list, for `signet config`.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::layers::Config;

#[derive(Debug, Clone, Serialize)]
pub struct Setting {
    pub key: String,
    pub value: Value,
    pub origin: String,
}

impl Config {
    /// Every value that stands, by key.
    pub fn settings(&self) -> Vec<Setting> {
        let mut merged = IndexMap::new();
        for (origin, layer) in &self.layers {
            flatten("", serde_json::to_value(layer).unwrap_or_default(), &mut |key, value| {
                merged.insert(key.clone(), Setting { key, value, origin: origin.clone() });
            });
        }
        merged.sort_keys();
        merged.into_values().collect()
    }
}

fn flatten(key: &str, value: Value, leaf: &mut dyn FnMut(String, Value)) {
    let below = |name: &str| if key.is_empty() { name.to_owned() } else { format!("{key}.{name}") };
    match value {
        Value::Null => {}
        Value::Object(map) => map.into_iter().for_each(|(name, value)| flatten(&below(&name), value, leaf)),
        Value::Array(entries) if entries.iter().any(Value::is_object) => {
            for mut entry in entries {
                let name = entry["name"].take();
                leaf(below(name.as_str().unwrap_or_default()), without_nulls(entry));
            }
        }
        value => leaf(key.into(), value),
    }
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(map) => map
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(k, value)| (k, without_nulls(value)))
            .collect(),
        other => other,
    }
}
