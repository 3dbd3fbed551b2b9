//! The conversation in the rows of an oh-my-pi session file.

use jiff::Timestamp;
use serde::Deserialize;
use signet_harness::{Content, Entry, Speaker};

#[derive(Deserialize)]
struct Row {
    r#type: String,
    id: Option<String>,
    timestamp: Option<Timestamp>,
    message: Option<Message>,
    summary: Option<String>,
    method: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    role: String,
    content: Content,
    #[serde(default)]
    synthetic: bool,
}

pub fn entry(line: &str) -> Option<Entry> {
    let row: Row = serde_json::from_str(line).ok()?;
    let entry = match row.r#type.as_str() {
        "message" => {
            let message = row.message.filter(|message| !message.synthetic)?;
            let speaker = match message.role.as_str() {
                "user" => Speaker::User,
                "assistant" => Speaker::Assistant,
                _ => return None,
            };
            Entry::message(speaker, message.content.text())?
        }
        // The other methods call no model, and their summary is boilerplate.
        "compaction" => Entry::compaction(
            row.summary.filter(|_| matches!(row.method.as_deref(), None | Some("soft" | "handoff"))),
        ),
        _ => return None,
    };
    // An id is eight digits, unique only within its file.
    Some(entry.known_as(row.timestamp.zip(row.id).map(|(at, id)| format!("{at}:{id}")), row.timestamp))
}
