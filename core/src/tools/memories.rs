//! The tools that store, read and change single memories.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use signet_harness::text;
use signet_store::assertions::{Assertion, Claim};
use signet_store::memory::{self, Author, DayBound, Filter, Memory, MemoryError, Placement, Tags, Update};
use signet_store::{MemoryId, Page, View};

use super::tool::{Answer, Arguments, Call, ToolError, as_json};
use crate::callers;
use crate::recall::Recall;

pub(super) const MOST_RESULTS: u32 = 100;
pub(super) const LONGEST_EXCERPT: usize = 500;
const MOST_REVISIONS: usize = 5;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Remember {
    content: String,
    /// fact, decision, preference...
    r#type: Option<String>,
    /// Comma-separated
    #[schemars(with = "Option<String>")]
    tags: Option<Tags>,
    /// 0 to 1
    importance: Option<f64>,
    /// For every project, not only this one
    global: Option<bool>,
    /// Id of a memory that this replaces
    #[schemars(with = "Option<String>")]
    supersedes: Option<MemoryId>,
    /// What this says of named things, for entity_expand
    #[serde(default)]
    entities: Vec<Entity>,
    #[schemars(extend("unlisted" = true))]
    pinned: Option<bool>,
    #[schemars(extend("unlisted" = true))]
    created_at: Option<String>,
}

impl Arguments for Remember {
    fn run(self, call: &Call) -> Answer {
        let store = &call.signet.store;
        let mut new = callers::new_memory(call.signet, call.caller, self.content.clone());
        new.kind = self.r#type.unwrap_or_default();
        new.tags = self.tags.map(Tags::into_vec).unwrap_or_default();
        new.importance = self.importance.unwrap_or(new.importance);
        new.assertions = self.entities.into_iter().flat_map(Entity::assertions).collect();
        if self.global == Some(true) {
            new.project = None;
        }
        if let Some(time) = self.created_at {
            new.created_at = memory::moment(&store.clock, &time, DayBound::Start)?.min(store.clock.now());
        }
        let (kept, stored) = match self.supersedes {
            Some(old) => {
                let placement = if self.global.is_some() { Placement::Chosen } else { Placement::Inherited };
                memory::supersede(store, &View::of(call.caller), Author::Agent, &old, new, placement)?
            }
            None => memory::remember(store, Author::Agent, new)?,
        };
        let recall = Recall::of(call.signet);
        recall.embed_now(&kept.id);
        let mut answer = json!({
            "id": kept.id,
            "status": if stored.is_new { "stored" } else { "already stored" },
            "scope": if kept.project.is_some() { "project" } else { "global" },
            "type": kept.kind,
            "tags": kept.tags,
            "importance": kept.importance,
            "pinned": kept.pinned,
            "content": text::one_line(&kept.content, LONGEST_EXCERPT),
        });
        let close = recall.close_to(&View::of(call.caller), &kept.id);
        if !close.is_empty() {
            answer["close"] = close.iter().map(outline).collect();
            answer["advice"] =
                "If this outdates one of those, store it again with `supersedes` set to that id".into();
        }
        if kept.was_redacted_from(&self.content) {
            answer["redacted"] = "What looked like a secret was not stored".into();
        }
        if self.pinned == Some(true) && !kept.pinned {
            answer["note"] = format!("Only the user can pin: `signet memory edit {} --pin`", kept.id).into();
        }
        as_json(&answer)
    }
}

fn outline(memory: &Memory) -> Value {
    let content = text::one_line(&memory.content, LONGEST_EXCERPT);
    json!({"id": memory.id, "content": content, "pinned": memory.pinned, "createdAt": memory.created_at})
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Entity {
    name: String,
    r#type: Option<String>,
    aspect: Option<String>,
    attributes: Option<Vec<String>>,
    constraints: Option<Vec<String>>,
    depends_on: Option<Vec<String>>,
}

impl Entity {
    fn assertions(self) -> Vec<Assertion> {
        let aspect = self.aspect.filter(|aspect| !aspect.is_empty()).unwrap_or("general".into());
        let mut claims =
            vec![Claim::Identity { kind: self.r#type.unwrap_or_default(), description: String::new() }];
        for content in self.attributes.unwrap_or_default() {
            claims.push(Claim::Attribute { aspect: aspect.clone(), content });
        }
        for content in self.constraints.unwrap_or_default() {
            claims.push(Claim::Constraint { content });
        }
        for target in self.depends_on.unwrap_or_default() {
            claims.push(Claim::Dependency { relation: "depends_on".into(), target });
        }
        claims.into_iter().map(|claim| Assertion { entity: self.name.clone(), claim }).collect()
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Get {
    #[schemars(with = "String")]
    id: MemoryId,
    #[serde(default)]
    all_projects: bool,
}

impl Arguments for Get {
    fn run(self, call: &Call) -> Answer {
        let mut memory = memory::get(&call.signet.store, &call.view(self.all_projects), &self.id)?;
        if memory.forgotten_at.is_some() {
            return Err(MemoryError::Forgotten(memory.id).into());
        }
        memory.history.drain(..memory.history.len().saturating_sub(MOST_REVISIONS));
        for past in &mut memory.history {
            past.content = text::one_line(&past.content, LONGEST_EXCERPT);
        }
        as_json(&memory)
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct List {
    /// Default 20
    limit: Option<u32>,
    offset: Option<u32>,
    r#type: Option<String>,
}

impl Arguments for List {
    fn run(self, call: &Call) -> Answer {
        let page =
            Page { offset: self.offset.unwrap_or(0), limit: self.limit.unwrap_or(20).clamp(1, MOST_RESULTS) };
        let filter = Filter { kind: self.r#type, ..Filter::default() };
        let listing = memory::list(&call.signet.store, &View::of(call.caller), &filter, page)?;
        let row = |memory: &Memory| {
            let Memory { id, kind, tags, pinned, created_at, .. } = memory;
            let content = text::one_line(&memory.content, LONGEST_EXCERPT);
            json!({"id": id, "content": content, "type": kind, "tags": tags, "pinned": pinned, "created_at": created_at})
        };
        let memories: Value = listing.memories.iter().map(row).collect();
        as_json(&json!({"memories": memories, "stats": {"total": listing.total}}))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Modify {
    #[schemars(with = "String")]
    id: MemoryId,
    reason: String,
    content: Option<String>,
    r#type: Option<String>,
    /// Comma-separated
    #[schemars(with = "Option<String>")]
    tags: Option<Tags>,
    /// 0 to 1
    importance: Option<f64>,
    #[schemars(extend("unlisted" = true))]
    pinned: Option<bool>,
}

impl Arguments for Modify {
    fn run(self, call: &Call) -> Answer {
        let Self { id, reason, content, r#type: kind, tags, importance, pinned } = self;
        if pinned == Some(true) {
            return Err(ToolError::Refused(format!(
                "only the user can pin: `signet memory edit {id} --pin`"
            )));
        }
        let (store, view) = (&call.signet.store, View::of(call.caller));
        let old = memory::get(store, &view, &id)?;
        let update =
            Update { scope: None, content, kind, tags: tags.map(Tags::into_vec), importance, pinned, reason };
        let new = memory::edit(store, &view, Author::Agent, &id, update)?;
        Recall::of(call.signet).embed_now(&id);
        as_json(&json!({
            "id": id,
            "status": if new == old { "unchanged" } else { "updated" },
            "newVersion": new.version(),
            "contentChanged": new.content != old.content,
        }))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Forget {
    #[schemars(with = "String")]
    id: MemoryId,
    reason: String,
}

impl Arguments for Forget {
    fn run(self, call: &Call) -> Answer {
        let memory = memory::forget(
            &call.signet.store,
            &View::of(call.caller),
            Author::Agent,
            &self.id,
            &self.reason,
        )?;
        as_json(&json!({"id": self.id, "status": "deleted", "newVersion": memory.version()}))
    }
}
