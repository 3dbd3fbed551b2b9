//! A memory and a session as the page shows them, and the report of an erasure.

use serde::{Deserialize, Serialize};
use signet_core::Signet;
use signet_core::curation::Erased;
use signet_harness::text;
use signet_store::memory::Memory;
use signet_store::sessions::Session;
use signet_store::{MemoryId, SessionId};

use super::listing::id_of_project;

/// In characters.
const LONGEST_TITLE: usize = 140;

#[derive(Deserialize)]
pub struct Named<Id> {
    pub id: Id,
}

#[derive(Serialize)]
pub struct MemoryRow {
    id: MemoryId,
    content: String,
    #[serde(rename = "type")]
    kind: String,
    tags: Vec<String>,
    importance: f64,
    pinned: bool,
    forgotten: bool,
    mirrored: bool,
    /// The only agent that sees it.
    private_to: Option<String>,
    who: String,
    session: Option<SessionId>,
    project: String,
    folder: String,
    created: String,
    version: usize,
}

#[derive(Serialize)]
pub struct SessionRow {
    pub id: SessionId,
    title: String,
    harness: String,
    project: String,
    folder: String,
    ended: String,
    turns: u32,
    /// The turn that a search found.
    pub found: Option<Found>,
}

#[derive(Serialize)]
pub struct Found {
    pub turn: u32,
    pub excerpt: String,
}

#[derive(Serialize)]
pub struct ErasureReport {
    lines: Vec<String>,
    is_complete: bool,
}

impl MemoryRow {
    pub fn of(signet: &Signet, memory: Memory) -> Self {
        Self {
            version: memory.version(),
            forgotten: memory.forgotten_at.is_some(),
            private_to: if memory.private { memory.agent } else { None },
            project: id_of_project(memory.project.as_ref()),
            folder: signet.show_project(memory.project.as_ref()),
            created: signet.host.clock.show_date(memory.created_at),
            id: memory.id,
            content: memory.content,
            kind: memory.kind,
            tags: memory.tags,
            importance: memory.importance,
            pinned: memory.pinned,
            mirrored: memory.mirrored,
            who: memory.who,
            session: memory.session,
        }
    }
}

impl SessionRow {
    pub fn of(signet: &Signet, session: &Session) -> Self {
        let titles = session.title.iter().chain([&session.asked, &session.outcome]);
        let title = titles.map(String::as_str).find(|title| !title.is_empty()).unwrap_or("Nothing was said");
        Self {
            id: session.id.clone(),
            title: text::one_line(title, LONGEST_TITLE),
            harness: session.harness.clone(),
            project: id_of_project(session.project.as_ref()),
            folder: signet.show_project(session.project.as_ref()),
            ended: signet.host.clock.show_time(session.ended),
            turns: session.turns,
            found: None,
        }
    }
}

impl ErasureReport {
    /// The rows are gone even where a copy is not, so that is part of the report and no refusal.
    pub fn of(signet: &Signet, erased: Erased) -> Self {
        let mut lines = erased.lines(&signet.host);
        let is_complete = erased.remains.is_empty();
        lines.extend(erased.remains.failures);
        lines.extend(erased.shared_copy.describe());
        Self { lines, is_complete }
    }
}
