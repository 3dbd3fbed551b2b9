//! A message of OpenCode 1, which is `{info, parts}` from its server and its database.

use serde_json::Value;
use signet_harness::row::{items, string};
use signet_harness::{Entry, Speaker, Work};

use super::tool_call::ToolCall;

const REFUSAL: &str =
    "The user rejected permission to use this specific tool call with the following feedback: ";

pub fn entries(message: &Value) -> Vec<Entry> {
    let (info, parts) = (&message["info"], items(&message["parts"]));
    let Some(at) = info["time"]["created"].as_i64() else { return vec![Entry::unread()] };

    let is_spoken =
        |part: &&Value| part["type"] == "text" && part["synthetic"] != true && part["ignored"] != true;
    let spoken: Vec<_> = parts.iter().filter(is_spoken).filter_map(|part| part["text"].as_str()).collect();
    let text = spoken.join("\n");
    let mut entries = Vec::from_iter(match string(&info["role"]) {
        "user" => Entry::message(Speaker::User, text),
        // It comes again when it is whole.
        "assistant" if info["time"]["completed"].is_null() && info["error"].is_null() => return Vec::new(),
        // On a user's message `summary` is an object, and means something else.
        "assistant" if info["summary"] == true => Some(Entry::compaction(Some(text))),
        "assistant" => Entry::message(Speaker::Assistant, text),
        _ => Some(Entry::unread()),
    });
    for part in parts.iter().filter(|part| part["type"] == "tool") {
        let state = &part["state"];
        entries.extend(
            ToolCall {
                id: string(&part["callID"]),
                name: string(&part["tool"]),
                state,
                output: string(&state["output"]),
                refusal: string(&state["error"]).strip_prefix(REFUSAL),
            }
            .entries(),
        );
    }
    if info["error"].is_object() {
        entries.push(Entry::work(Work::CutOff));
    }
    entries.into_iter().map(|entry| entry.known_by_time(at)).collect()
}
