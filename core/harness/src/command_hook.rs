//! The protocol of harnesses that run hooks as commands: an event's JSON in, `hookSpecificOutput` out.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use super::payload::{Payload, fields};
use crate::event::{Event, Hook, Reply, Route, SessionInfo};
use crate::role::Role;
use crate::transcript::{Entry, Relation, Speaker};

/// Seconds that a harness waits for a hook. Its own default would hold up a turn for minutes.
pub const TIMEOUT: u32 = 10;

/// The starts that need a briefing. A resumed or forked session has one in its history already.
pub const FRESH_STARTS: &str = "startup|clear|compact";

#[derive(Default, Deserialize)]
struct Native {
    hook_event_name: Option<String>,
    /// Set inside a subagent, where `session_id` is the parent's.
    agent_id: Option<String>,
    agent_transcript_path: Option<PathBuf>,
    #[serde(alias = "prompt_id")]
    turn_id: Option<String>,
}

/// `last_reply` is the turn's closing text, where the transcript may not hold it yet.
pub fn event(hook: Hook, payload: &Value, route: Route, last_reply: Option<String>) -> Option<Event> {
    let (mut common, native) = (fields::<Payload>(payload), fields::<Native>(payload));
    let mut session = SessionInfo { turn: native.turn_id, ..common.session() };
    let mut entries = Vec::new();
    if let Some(agent) = native.agent_id {
        session.role = Role::Worker;
        session.started_by = session.id.replace(agent);
        entries.extend(session.started_by.clone().map(|parent| Entry::parent(parent, Relation::Subagent)));
        common.transcript_path = native.agent_transcript_path;
    }
    entries.extend(last_reply.and_then(|text| Entry::message(Speaker::Assistant, text)));
    Some(Event { session, action: common.action(hook, route, entries)? })
}

pub fn output(payload: &Value, reply: &Reply) -> String {
    let context = |event: &str, text: &str| json!({"hookEventName": event, "additionalContext": text});
    let output = match reply {
        Reply::Briefing(text) => match fields::<Native>(payload).hook_event_name.as_deref() {
            Some(event @ "SubagentStart") => context(event, text),
            _ => context("SessionStart", text),
        },
        Reply::BesidePrompt { text, notice } if text.is_empty() => {
            return json!({"systemMessage": notice}).to_string();
        }
        Reply::BesidePrompt { text, .. } => context("UserPromptSubmit", text),
        Reply::Approved => json!({"hookEventName": "PreToolUse", "permissionDecision": "allow"}),
        Reply::Nothing | Reply::Tools(_) | Reply::Later => return String::new(),
    };
    let mut output = json!({"hookSpecificOutput": output});
    if let Reply::BesidePrompt { notice: Some(notice), .. } = reply {
        output["systemMessage"] = notice.as_str().into();
    }
    output.to_string()
}
