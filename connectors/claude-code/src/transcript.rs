//! The conversation in the rows of Claude Code's transcript.

use jiff::Timestamp;
use serde::Deserialize;
use signet_harness::{Content, Entry, Relation, Speaker};

/// How text starts that Claude Code files under the user's name.
const NOT_THE_USER: [&str; 6] = [
    "<command-",
    "<local-command-",
    "<bash-",
    "<system-reminder>",
    "<task-notification>",
    "[Request interrupted",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Row {
    /// Rows of other types hold a `message` too, with the briefing in it.
    r#type: String,
    uuid: Option<String>,
    timestamp: Option<Timestamp>,
    message: Option<Message>,
    is_meta: bool,
    is_compact_summary: bool,
    is_api_error_message: bool,
    forked_from: Option<Origin>,
}

#[derive(Deserialize)]
struct Message {
    content: Content,
    model: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Origin {
    session_id: String,
}

pub fn entries(line: &str) -> Vec<Entry> {
    let row: Row = serde_json::from_str(line).unwrap_or_default();
    let Some(message) = row.message else { return Vec::new() };
    let entry = match row.r#type.as_str() {
        "user" if row.is_compact_summary => Some(Entry::compaction(Some(summary(&message.content.text())))),
        _ if row.is_meta || row.is_api_error_message || message.model.as_deref() == Some("<synthetic>") => {
            None
        }
        "user" => {
            let is_typed = |text: &str| !NOT_THE_USER.iter().any(|start| text.starts_with(start));
            Entry::message(Speaker::User, message.content.text_where(is_typed))
        }
        "assistant" => Entry::message(Speaker::Assistant, message.content.text()),
        _ => None,
    };
    let parent = row.forked_from.map(|origin| Entry::parent(origin.session_id, Relation::Fork));
    parent.into_iter().chain(entry.map(|entry| entry.known_as(row.uuid, row.timestamp))).collect()
}

/// A compaction's summary, without the directions to the model that surround it.
fn summary(text: &str) -> String {
    let text = match text.split_once("\n\n") {
        Some((opening, rest)) if opening.starts_with("This session is being continued") => rest,
        _ => text,
    };
    let text =
        text.rsplit_once("\n\nIf you need specific details from before").map_or(text, |(kept, _)| kept);
    let reminder =
        text.strip_prefix("<system-reminder>").and_then(|rest| rest.split_once("</system-reminder>"));
    reminder.map_or(text, |(_, rest)| rest).trim().trim_start_matches("Summary:").trim().to_owned()
}
