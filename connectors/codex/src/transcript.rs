//! The conversation in the rows of a Codex rollout file.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use jiff::Timestamp;
use serde::Deserialize;
use signet_harness::{Content, Entry, Relation, Speaker, files};

#[derive(Deserialize)]
struct Row {
    r#type: String,
    timestamp: Option<Timestamp>,
    payload: Payload,
}

#[derive(Deserialize)]
struct Payload {
    r#type: Option<String>,
    item: Option<Item>,
    forked_from_id: Option<String>,
    parent_thread_id: Option<String>,
    /// A compaction's summary; empty where the server compacted.
    message: Option<String>,
}

#[derive(Deserialize)]
struct Item {
    r#type: String,
    id: Option<String>,
    content: Option<Content>,
}

pub fn entry(line: &str) -> Option<Entry> {
    let Row { r#type, timestamp, payload } = serde_json::from_str(line).ok()?;
    let (entry, id) = match (r#type.as_str(), payload.r#type.as_deref()) {
        ("session_meta", _) => {
            let subagent = payload.parent_thread_id.map(|id| Entry::parent(id, Relation::Subagent));
            return subagent.or(payload.forked_from_id.map(|id| Entry::parent(id, Relation::Fork)));
        }
        ("compacted", _) => (Entry::compaction(payload.message.as_deref().map(summary)), Some(r#type)),
        // The `response_item` rows repeat these, mixed with what hooks and Codex itself injected.
        ("event_msg", Some("item_completed")) => {
            let item = payload.item?;
            let speaker = match item.r#type.as_str() {
                "UserMessage" => Speaker::User,
                "AgentMessage" => Speaker::Assistant,
                _ => return None,
            };
            (Entry::message(speaker, item.content?.text())?, item.id)
        }
        _ => return None,
    };
    Some(entry.known_as(timestamp.zip(id).map(|(at, id)| format!("{at}:{id}")), timestamp))
}

/// A compaction's summary, without the line that introduces it to the model.
fn summary(message: &str) -> String {
    match message.split_once('\n') {
        Some((opening, rest)) if opening.starts_with("Another language model") => rest.to_owned(),
        _ => message.to_owned(),
    }
}

/// Whether a session began as a copy of another's context, which only its file's first row tells.
pub fn inherits_history(path: &Path) -> bool {
    let first_row = || {
        let line =
            BufReader::new(fs_err::File::open(path).ok()?.take(files::TEXT_LIMIT)).lines().next()?.ok()?;
        serde_json::from_str::<Row>(&line).ok()
    };
    first_row().is_some_and(|row| row.payload.forked_from_id.is_some())
}
