//! A message of OpenCode 2, which has a `type`.

use std::path::PathBuf;

use serde_json::Value;
use signet_harness::row::{self, items, string};
use signet_harness::{Entry, Speaker, Work};

use super::tool_call::ToolCall;

/// OpenCode puts this before a subagent's task.
const SUBAGENT_PREAMBLE: &str = "You are a subagent spawned by another session.\n";

pub fn entries(message: &Value) -> Vec<Entry> {
    let Some(at) = message["time"]["created"].as_i64() else { return vec![Entry::unread()] };
    let entries = match (string(&message["type"]), message["text"].as_str()) {
        ("user", Some(text)) => {
            Vec::from_iter(Entry::message(Speaker::User, text.trim_start_matches(SUBAGENT_PREAMBLE).into()))
        }
        ("user", None) => vec![Entry::unread()],
        ("assistant", _) => reply(message),
        ("compaction", _) if message["status"] == "completed" => {
            vec![Entry::compaction(Some(string(&message["summary"]).into()))]
        }
        _ => Vec::new(),
    };
    entries.into_iter().map(|entry| entry.known_by_time(at)).collect()
}

/// Where the session was moved to, if that is what the record says.
pub fn new_folder(record: &str) -> Option<PathBuf> {
    if !row::has_any(record, &[r#""location-switched""#]) {
        return None;
    }
    row::parse(record)["location"]["directory"].as_str().map(PathBuf::from)
}

fn reply(message: &Value) -> Vec<Entry> {
    let has_failed = message["error"].is_object();
    // It comes again when it is whole.
    if message["time"]["completed"].is_null() && !has_failed {
        return Vec::new();
    }
    if !message["content"].is_array() {
        return vec![Entry::unread()];
    }
    let mut entries = Vec::from_iter(Entry::message(Speaker::Assistant, text_in(&message["content"])));
    for part in items(&message["content"]).iter().filter(|part| part["type"] == "tool") {
        let (state, output) = (&part["state"], text_in(&part["state"]["content"]));
        let (id, name) = (string(&part["id"]), string(&part["name"]));
        entries.extend(
            ToolCall { id, name, state, output: &output, refusal: refusal(&state["error"]) }.entries(),
        );
    }
    if has_failed {
        entries.push(Entry::work(Work::CutOff));
    }
    entries
}

/// The same kind of error comes from a rule, with words of OpenCode's own.
fn refusal(error: &Value) -> Option<&str> {
    let message = string(&error["message"]);
    let is_users = error["type"] == "permission.rejected" && !message.starts_with("Permission denied");
    if is_users { Some(message) } else { None }
}

fn text_in(content: &Value) -> String {
    let texts = items(content).iter().filter(|part| part["type"] == "text");
    texts.filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n")
}
