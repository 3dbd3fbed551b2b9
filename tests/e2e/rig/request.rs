//! What the scenarios ask of a request that the model received.

use std::ops::Deref;

use serde_json::Value;
use signet_core::recording_model::{self, strings_in};

#[derive(Clone)]
pub struct Request(pub recording_model::Request);

impl Deref for Request {
    type Target = recording_model::Request;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Request {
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

    /// The tools on offer, as JSON.
    pub fn tools(&self) -> String {
        self.tool_definitions().into_iter().map(Value::to_string).collect()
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
        strings_in(results.next_back().expect("the request holds no tool result")).join("\n")
    }
}
