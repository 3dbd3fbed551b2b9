//! The Rust end of `signet-shim.mjs`, through which JavaScript plugins call Signet.

use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::payload::{Payload, fields};
use crate::change::Change;
use crate::event::{Event, Hook, Reply, Route, SessionInfo};
use crate::role::Role;
use crate::setup::Setup;
use crate::tool::{NativeTool, ToolSchema};
use crate::transcript::{Entry, Namer, Relation, Rewind, Speaker};

const ROUTE: Route = Route { name: "plugin", cap: None };
/// The field of a tool call's `_meta` in which the shim describes the session.
pub const SESSION_IN_META: &str = "signet/session";

/// The shim, for a plugin in `folder` to import.
pub fn file(folder: &Path, setup: &Setup, harness: &str) -> Change {
    let source = filled(include_str!("signet-shim.mjs"), &setup.argv(&["-H", harness]));
    Change::file(folder.join("signet-shim.mjs"), source)
}

/// JavaScript with `strings` in place of its `[/* filled in at install */]`.
pub fn filled(source: &str, strings: &[String]) -> String {
    source.replacen("[/* filled in at install */]", &json!(strings).to_string(), 1)
}

/// What the shim's `Session` and `Payload` types add to the common payload.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Wire {
    role: Option<Value>,
    ticket: Option<String>,
    incognito: bool,
    parent: Option<Parent>,
    /// Each is read by itself, so that a bad one costs no other. It is a [`Said`], or has one of the harness's own
    /// records as `record`.
    said: Vec<Value>,
}

#[derive(Deserialize)]
struct Parent {
    session: String,
    relation: Relation,
}

#[derive(Deserialize)]
struct Said {
    by: Author,
    text: String,
    /// Milliseconds since 1970.
    at: i64,
    /// For a rewind: the time of the last message that stays.
    after: Option<i64>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Author {
    User,
    Assistant,
    Compaction,
    Title,
    Rewind,
}

impl Said {
    fn entry(self) -> Option<Entry> {
        let entry = match self.by {
            Author::User => Entry::message(Speaker::User, self.text)?,
            Author::Assistant => Entry::message(Speaker::Assistant, self.text)?,
            Author::Compaction => Entry::compaction(Some(self.text)),
            Author::Title => Entry::title(Namer::Harness, &self.text)?,
            Author::Rewind => {
                let after = Timestamp::from_millisecond(self.after?).ok()?;
                Entry::rewind(Rewind::Between(after, Timestamp::from_millisecond(self.at).ok()?))
            }
        };
        Some(entry.known_by_time(self.at))
    }
}

fn session(common: &Payload, wire: &Wire) -> SessionInfo {
    // A role that is not understood gets the least trust.
    let role = wire.role.as_ref().map_or(Role::Lead, |role| Role::deserialize(role).unwrap_or(Role::Guest));
    let started_by = match &wire.parent {
        Some(Parent { session, relation: Relation::Subagent }) => Some(session.clone()),
        _ => None,
    };
    SessionInfo {
        role,
        started_by,
        ticket: wire.ticket.clone(),
        incognito: wire.incognito,
        ..common.session()
    }
}

pub fn event(hook: Hook, payload: &Value, read_record: &dyn Fn(&str) -> Vec<Entry>) -> Option<Event> {
    let (common, wire) = (fields::<Payload>(payload), fields::<Wire>(payload));
    let session = session(&common, &wire);
    let mut entries =
        Vec::from_iter(wire.parent.map(|parent| Entry::parent(parent.session, parent.relation)));
    for said in &wire.said {
        match said.get("record") {
            Some(record) => entries.extend(read_record(&record.to_string())),
            None => entries.extend(Said::deserialize(said).ok().and_then(Said::entry)),
        }
    }
    Some(Event { session, action: common.action(hook, ROUTE, entries)? })
}

pub fn tool_session(meta: &Value) -> SessionInfo {
    let sent = &meta[SESSION_IN_META];
    session(&fields(sent), &fields(sent))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Tool<'a> {
    #[serde(flatten)]
    schema: &'a ToolSchema,
    native_name: String,
    runs_commands: bool,
}

/// The name under which a plugin registers a tool.
pub fn native_name(tool: &str) -> String {
    format!("signet_{tool}")
}

pub fn output(payload: &Value, reply: &Reply) -> String {
    match reply {
        Reply::BesidePrompt { text, notice } if payload["wants_notice"] == true => {
            json!({"text": text, "notice": notice}).to_string()
        }
        Reply::Briefing(text) | Reply::BesidePrompt { text, .. } => text.clone(),
        Reply::Tools(tools) => {
            let tools = tools.iter().map(|NativeTool { schema, runs_commands }| Tool {
                schema,
                native_name: native_name(&schema.name),
                runs_commands: *runs_commands,
            });
            json!(tools.collect::<Vec<_>>()).to_string()
        }
        Reply::Later => "later".into(),
        Reply::Nothing | Reply::Approved => String::new(),
    }
}
