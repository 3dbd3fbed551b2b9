//! The conversation in the events of an OpenClaw session.

use serde_json::Value;
use signet_harness::row::{self, items, string};
use signet_harness::{Entry, Provenance, Speaker, files};

use crate::work;

/// How OpenClaw's own jobs start, in releases that did not yet mark them.
const JOBS: [&str; 4] = ["[OpenClaw heartbeat", "Read HEARTBEAT.md", "Pre-compaction memory flush", "[cron:"];

pub fn entries(record: &str) -> Vec<Entry> {
    let event = row::parse(record);
    // A cold archive holds the rows of the table of events.
    if let Some(event) = event["row"]["event_json"].as_str() {
        return entries(event);
    }
    let (message, written) = (&event["message"], row::time(&event["timestamp"]));
    let (entries, sent) = match string(&event["type"]) {
        "message" => (in_message(message), row::milliseconds(&message["timestamp"])),
        "compaction" => (vec![Entry::compaction(Some(string(&event["summary"]).into()))], None),
        _ => return Vec::new(),
    };
    if let Some(key) = prompt_key(message) {
        return entries
            .into_iter()
            .map(|entry| entry.known_as(Some(key.clone()), written.or(sent)))
            .collect();
    }
    let at = sent.or(written).unwrap_or_default().as_millisecond();
    entries.into_iter().map(|entry| entry.known_by_time(at)).collect()
}

/// A prompt has one time in the database and another in a plugin's hook, so it cannot be known by that.
fn prompt_key(message: &Value) -> Option<String> {
    if message["role"] != "user" {
        return None;
    }
    // A client chooses this, and may use it again in another session.
    let chosen = message["idempotencyKey"].as_str()?;
    let text = row::texts(&message["content"]).join("\n");
    Some(format!("{chosen}:{:.16}", files::sha256(text.as_bytes())))
}

fn in_message(message: &Value) -> Vec<Entry> {
    let text = row::texts(&message["content"]).join("\n");
    let mut entries = Vec::new();
    match string(&message["role"]) {
        "user" => {
            entries.push(Entry::provenance(provenance(message, &text)));
            if is_from_person(message) {
                entries.extend(Entry::message(Speaker::User, text));
            }
        }
        "assistant" if message["stopReason"] != "error" => {
            entries.extend(Entry::message(Speaker::Assistant, text))
        }
        "compactionSummary" => entries.push(Entry::compaction(Some(string(&message["summary"]).into()))),
        _ => {}
    }
    entries.extend(work::in_message(message).into_iter().map(Entry::work));
    entries
}

/// A heartbeat's poll and a subagent's result are filed as the user's too.
fn is_from_person(message: &Value) -> bool {
    message["provenance"]["kind"].as_str().is_none_or(|kind| kind == "external_user")
}

/// Whose turn a user's message starts.
fn provenance(message: &Value, text: &str) -> Provenance {
    let sender = &message["__openclaw"];
    if message["provenance"]["kind"] == "inter_session" {
        // The reply goes to whoever asked for the subagent.
        return Provenance::Unvouched;
    }
    if !is_from_person(message) || JOBS.iter().any(|start| text.starts_with(start)) {
        return Provenance::Foreign;
    }
    // Web chat is never flagged as the owner's, but comes from a client with the gateway's own credentials.
    let transport = &sender["transport"];
    let is_web_chat = transport["channel"].is_null() && !items(&transport["clients"]).is_empty();
    if sender["senderIsOwner"] == true || is_web_chat {
        Provenance::Own
    } else if sender["senderIsOwner"] == false || sender["senderId"].is_string() {
        Provenance::Guest
    } else {
        Provenance::Unvouched
    }
}
