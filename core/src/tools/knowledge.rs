//! The tools that go deeper: into a session, and into an entity.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use signet_store::memory::{self, DayBound};
use signet_store::sessions::{self, Position};
use signet_store::{View, graph};

use super::tool::{Answer, Arguments, Call, ToolError, as_json};

const CHARACTERS_A_TOKEN: usize = 4;

#[derive(Deserialize, JsonSchema)]
pub(super) struct SessionExpand {
    id: String,
    /// Default true
    include_transcript: Option<bool>,
    /// 400 to 12000, default 2000
    transcript_char_limit: Option<usize>,
    /// A turn's number, or the last page's `next`
    transcript_from: Option<String>,
    #[serde(default)]
    all_projects: bool,
}

impl Arguments for SessionExpand {
    fn run(self, call: &Call) -> Answer {
        let Ok(from) = self.transcript_from.map_or(Ok(Position::default()), |from| from.parse()) else {
            return Err(ToolError::Refused(
                "`transcript_from` is a turn's number, or the last page's `next`".into(),
            ));
        };
        let length = self.transcript_char_limit.unwrap_or(2_000).clamp(400, 12_000);
        let page = if self.include_transcript == Some(false) { None } else { Some((from, length)) };
        as_json(&sessions::expand(&call.signet.store, &call.view(self.all_projects), &self.id, page)?)
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct EntityExpand {
    entity_name: String,
    /// Part of an aspect's name
    #[serde(default)]
    aspect_filter: String,
    /// Default 2000
    max_tokens: Option<usize>,
}

impl Arguments for EntityExpand {
    fn run(self, call: &Call) -> Answer {
        let budget = self.max_tokens.unwrap_or(2_000).clamp(100, 8_000) * CHARACTERS_A_TOKEN;
        as_json(&graph::expand(
            &call.signet.store,
            &View::of(call.caller),
            &self.entity_name,
            &self.aspect_filter,
            budget,
        )?)
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct EntitySessions {
    entity_name: String,
    /// last_week, last_month or an ISO date to start from
    time_range: Option<String>,
    /// Default 10
    max_results: Option<usize>,
    #[schemars(extend("unlisted" = true))]
    session_id: Option<String>,
}

impl Arguments for EntitySessions {
    fn run(self, call: &Call) -> Answer {
        let store = &call.signet.store;
        let since =
            self.time_range.map(|range| memory::moment(&store.clock, &range, DayBound::Start)).transpose()?;
        let mut nodes = graph::sessions_naming(store, &View::of(call.caller), &self.entity_name, since)?;
        if let Some(id) = self.session_id {
            nodes.retain(|node| id == node.id || id == node.session_key);
        }
        let total = nodes.len();
        nodes.truncate(self.max_results.unwrap_or(10).clamp(1, 50));
        as_json(&json!({"entityName": self.entity_name, "summaries": nodes, "total": total}))
    }
}
