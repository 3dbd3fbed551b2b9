//! The tools that go deeper: into a session, and into an entity.

use serde::Deserialize;
use serde_json::json;

use super::arguments::Kind::{Flag, Integer, Text};
use super::arguments::{ALL_PROJECTS, Parameter, optional, required, unlisted};
use super::{Access, Tool, ToolError, json};
use crate::sessions::{self, Position};
use crate::store::View;
use crate::{graph, memory};

const CHARACTERS_A_TOKEN: usize = 4;
const ENTITY_NAME: Parameter = required("entity_name", Text, "");

#[derive(Deserialize)]
struct SessionExpand {
    id: String,
    include_transcript: Option<bool>,
    transcript_char_limit: Option<usize>,
    transcript_from: Option<String>,
    #[serde(default)]
    all_projects: bool,
}

pub(super) const SESSION_EXPAND: Tool = Tool {
    name: "session_expand",
    aliases: &["lcm_expand"],
    description: "Open a past session: its summary, parents, children, memories and a page of its transcript.",
    guidance: Some("a past session's summary, lineage and transcript"),
    parameters: &[
        required("id", Text, ""),
        optional("include_transcript", Flag, "Default true"),
        optional("transcript_char_limit", Integer, "400 to 12000, default 2000"),
        optional("transcript_from", Text, "A turn's number, or the last page's `next`"),
        ALL_PROJECTS,
    ],
    access: Access::Read,
    handler: |call, arguments| {
        let asked: SessionExpand = arguments.read()?;
        let from = asked.transcript_from.map_or(Ok(Position::default()), |from| from.parse());
        let from = from.map_err(|_| {
            ToolError::Refused("`transcript_from` is a turn's number, or the last page's `next`".into())
        })?;
        let length = asked.transcript_char_limit.unwrap_or(2_000).clamp(400, 12_000);
        let page = asked.include_transcript.unwrap_or(true).then_some((from, length));
        json(&sessions::expand(call.signet, &View::of(call.caller, asked.all_projects), &asked.id, page)?)
    },
};

#[derive(Deserialize)]
struct EntityExpand {
    entity_name: String,
    #[serde(default)]
    aspect_filter: String,
    max_tokens: Option<usize>,
}

pub(super) const ENTITY_EXPAND: Tool = Tool {
    name: "entity_expand",
    aliases: &["knowledge_expand"],
    description: "What is known of a named thing: its aspects, attributes, constraints, dependencies and memories.",
    guidance: Some("what is known of a named thing, with its constraints"),
    parameters: &[
        ENTITY_NAME,
        optional("aspect_filter", Text, "Part of an aspect's name"),
        optional("max_tokens", Integer, "Default 2000"),
        unlisted("question", Text),
    ],
    access: Access::Read,
    handler: |call, arguments| {
        let EntityExpand { entity_name, aspect_filter, max_tokens } = arguments.read()?;
        let budget = max_tokens.unwrap_or(2_000).clamp(100, 8_000) * CHARACTERS_A_TOKEN;
        json(&graph::expand(
            call.signet,
            &View::of(call.caller, false),
            &entity_name,
            &aspect_filter,
            budget,
        )?)
    },
};

#[derive(Deserialize)]
struct EntitySessions {
    entity_name: String,
    session_id: Option<String>,
    time_range: Option<String>,
    max_results: Option<usize>,
}

pub(super) const ENTITY_SESSIONS: Tool = Tool {
    name: "entity_sessions",
    aliases: &["knowledge_expand_session"],
    description: "The past sessions that dealt with a named thing, newest first.",
    guidance: Some("the sessions that dealt with a named thing"),
    parameters: &[
        ENTITY_NAME,
        optional("time_range", Text, "last_week, last_month or an ISO date to start from"),
        optional("max_results", Integer, "Default 10"),
        unlisted("session_id", Text),
    ],
    access: Access::Read,
    handler: |call, arguments| {
        let EntitySessions { entity_name, session_id, time_range, max_results } = arguments.read()?;
        let since = time_range.map(|range| memory::moment(&call.signet.host, &range, false)).transpose()?;
        let mut nodes =
            graph::sessions_naming(call.signet, &View::of(call.caller, false), &entity_name, since)?;
        nodes.retain(|node| session_id.as_ref().is_none_or(|id| *id == node.id || *id == node.session_key));
        let total = nodes.len();
        nodes.truncate(max_results.unwrap_or(10).clamp(1, 50));
        json(&json!({"entityName": entity_name, "summaries": nodes, "total": total}))
    },
};
