//! The conversation in the rows of a pi session file.

use serde_json::Value;
use signet_harness::row::{self, string};
use signet_harness::session_tree::{RowEntries, text_of};
use signet_harness::{Entry, EntryKind, Namer, Relation, Speaker, plugin};

use crate::{keys, typed, work};

pub fn entries(line: &str) -> Vec<Entry> {
    let is_tool_output = row::has_any(line, &[r#""role":"toolResult""#]) && !row::has_any(line, &work::SIGNS);
    if is_tool_output {
        return Vec::new();
    }
    let row = row::parse(line);
    let said = match string(&row["type"]) {
        "session" => keys::of_parent(&row).map(|parent| Entry::parent(parent, Relation::Fork)),
        "session_info" => Entry::title(Namer::User, string(&row["name"])),
        "message" => speech(&row["message"]),
        "compaction" => Some(Entry::compaction(row["summary"].as_str().map(str::to_owned))),
        "branch_summary" | "context_edit" | "custom" | "custom_message" | "label" => None,
        _ if row::names_a_speaker(line) => Some(Entry::unread()),
        _ => None,
    };

    let mut gathered = RowEntries::of(&row, can_start_branch(&row));
    gathered.add(said);
    gathered.add_work(work::in_message(&row["message"]));
    gathered.entries.into_iter().map(known_in_first_format).collect()
}

fn speech(message: &Value) -> Option<Entry> {
    // A reply that ended in an error is an empty list.
    let is_empty = message["content"].as_array().is_some_and(Vec::is_empty);
    match string(&message["role"]) {
        "user" | "assistant" if !is_empty && !row::is_known_content(&message["content"]) => {
            Some(Entry::unread())
        }
        "user" => Entry::message(Speaker::User, typed::words(&text_of(message))),
        "assistant" => Entry::message(Speaker::Assistant, text_of(message)),
        "" => Some(Entry::unread()),
        _ => None,
    }
}

/// After `/tree`, a branch starts with whatever pi writes next, which may be a label or a changed setting.
fn can_start_branch(row: &Value) -> bool {
    let is_within_turn = ["assistant", "toolResult"].contains(&string(&row["message"]["role"]));
    !is_within_turn && row["customType"] != plugin::NAME
}

/// Rows in pi's first format have no ids. They get some when the session is next opened, and keep their times.
fn known_in_first_format(entry: Entry) -> Entry {
    let was_in_it =
        entry.kind.is_speech() || matches!(entry.kind, EntryKind::Work(_) | EntryKind::Compaction { .. });
    let Some(at) = entry.at.filter(|_| was_in_it) else { return entry };
    let key = entry.key.clone();
    let by_time = entry.known_by_time(at.as_millisecond());
    if key.is_none() {
        return by_time;
    }
    Entry { key, former_key: by_time.key, at: Some(at), kind: by_time.kind }
}
