//! One request, as the model received it.

use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Api {
    /// Anthropic's.
    Messages,
    /// OpenAI's.
    Responses,
}

#[derive(Clone)]
pub struct Request {
    pub api: Api,
    /// The keys and tokens in its headers.
    pub credentials: Vec<String>,
    pub body: Value,
}

impl Request {
    /// Every string in the request. Where text lands varies with harness and model.
    pub fn texts(&self) -> Vec<&str> {
        strings_in(&self.body)
    }

    pub fn count(&self, needle: &str) -> usize {
        self.texts().iter().map(|text| text.matches(needle).count()).sum()
    }

    pub fn has(&self, needle: &str) -> bool {
        self.count(needle) > 0
    }

    /// The tools on offer. Some models get them as an item of the input.
    pub fn tool_definitions(&self) -> Vec<&Value> {
        let extra = self.items().filter(|item| item["type"] == "additional_tools").map(|item| &item["tools"]);
        extra.chain([&self.body["tools"]]).filter_map(Value::as_array).flatten().collect()
    }

    /// The name of each tool on offer, after its namespace if it has one.
    pub fn tool_names(&self) -> Vec<String> {
        let name = |tool: &Value| tool["name"].as_str().unwrap_or_default().to_owned();
        let mut names = Vec::new();
        for tool in self.tool_definitions() {
            match tool["tools"].as_array() {
                Some(members) => {
                    names.extend(members.iter().map(|it| format!("{}.{}", name(tool), name(it))))
                }
                None => names.push(name(tool)),
            }
        }
        names
    }

    /// The conversation's messages, calls and results.
    pub fn items(&self) -> impl DoubleEndedIterator<Item = &Value> {
        ["messages", "input"].into_iter().filter_map(|list| self.body[list].as_array()).flatten()
    }
}

pub fn strings_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings_in).collect(),
        Value::Object(fields) => fields.values().flat_map(strings_in).collect(),
        _ => Vec::new(),
    }
}
