//! One request, as the model received it.

use serde_json::Value;

#[derive(Clone)]
pub struct Request {
    pub body: Value,
}

impl Request {
    /// Every string in the request. Where text lands varies with harness and model.
    pub fn texts(&self) -> Vec<&str> {
        fn collect<'a>(value: &'a Value, texts: &mut Vec<&'a str>) {
            match value {
                Value::String(text) => texts.push(text),
                Value::Array(items) => items.iter().for_each(|item| collect(item, texts)),
                Value::Object(fields) => fields.values().for_each(|field| collect(field, texts)),
                _ => {}
            }
        }
        let mut texts = Vec::new();
        collect(&self.body, &mut texts);
        texts
    }

    pub fn count(&self, needle: &str) -> usize {
        self.texts().iter().map(|text| text.matches(needle).count()).sum()
    }

    pub fn has(&self, needle: &str) -> bool {
        self.count(needle) > 0
    }

    /// As a message of its own, and not merely quoted among a briefing's recent sessions.
    pub fn has_message(&self, text: &str) -> bool {
        self.texts().contains(&text)
    }

    #[track_caller]
    pub fn assert_count(&self, needle: &str, times: usize) {
        let start: String = needle.chars().take(80).collect();
        assert_eq!(self.count(needle), times, "times that the model received {start:?}");
    }

    /// This briefing, byte for byte, and no other.
    #[track_caller]
    pub fn assert_briefed(&self, briefing: &str) {
        self.assert_count("[signet active]", 1);
        if !self.has(briefing) {
            let received = self.texts().into_iter().find(|text| text.contains("[signet active]")).unwrap();
            let received = received[received.find("[signet active]").unwrap()..].lines();
            let difference = briefing.lines().zip(received).find(|(expected, received)| expected != received);
            panic!("the briefing arrived changed; expected and received: {difference:#?}");
        }
    }

    /// As against a request for a title or the like. Codex's terminal interface offers tools even with that.
    pub fn is_from_agent(&self) -> bool {
        !self.tools().is_empty() && !self.has("Generate a concise, single-line task title")
    }

    /// The tools on offer, as JSON. Codex's own models get them as an item of the input.
    pub fn tools(&self) -> String {
        let extra = self.items().filter(|item| item["type"] == "additional_tools").map(|item| &item["tools"]);
        let lists = extra.chain([&self.body["tools"]]).filter_map(Value::as_array);
        lists.flatten().map(Value::to_string).collect()
    }

    /// What the latest tool call returned.
    pub fn tool_result(&self) -> String {
        let blocks =
            self.items().flat_map(|item| item["content"].as_array().into_iter().flatten().chain([item]));
        let mut results = blocks.filter_map(|block| match block["type"].as_str()? {
            "tool_result" => Some(&block["content"]),
            "function_call_output" | "custom_tool_call_output" => Some(&block["output"]),
            _ => None,
        });
        let body = results.next_back().expect("the request holds no tool result").clone();
        Self { body }.texts().join("\n")
    }

    fn items(&self) -> impl DoubleEndedIterator<Item = &Value> {
        ["messages", "input"].into_iter().filter_map(|list| self.body[list].as_array()).flatten()
    }
}
