//! A memory as it travels. Each field has a counter of its own, so a pin here and an edit there both stand.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::history::History;
use super::versioned::{Versioned, unite};
use crate::assertions::Assertion;
use crate::ids::{MemoryId, SessionId};
use crate::memory::{Memory, Revision};
use crate::project::{Identity, Project};
use crate::secrets::Redactor;

const MOST_REVISIONS: usize = 10_000;
const OVERTAKEN: &str = "changed on another machine";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct MemoryRecord {
    pub id: MemoryId,
    pub content: Versioned<String>,
    #[serde(rename = "type")]
    kind: Versioned<String>,
    tags: Versioned<Vec<String>>,
    importance: Versioned<f64>,
    pub pinned: Versioned<bool>,
    pub forgotten: Versioned<Option<Timestamp>>,
    pub project: Versioned<Option<Identity>>,
    agent: Option<String>,
    private: bool,
    who: String,
    session: Option<SessionId>,
    created: Timestamp,
    updated: Versioned<Timestamp>,
    history: History,
    assertions: Vec<Assertion>,
    /// The erasures of projects that it outlasts.
    pub after: Vec<String>,
}

impl MemoryRecord {
    /// For a memory that has not travelled yet. If it has after all, as from a backup, the more edited text wins.
    pub fn new(memory: Memory, project: Option<Identity>, after: Vec<String>) -> Self {
        let edits = memory.history.iter().filter(|past| past.content != memory.content).count();
        let mut record = Self {
            id: memory.id,
            content: Versioned(edits as u32, memory.content),
            kind: Versioned(0, memory.kind),
            tags: Versioned(0, memory.tags),
            importance: Versioned(0, memory.importance),
            pinned: Versioned(0, memory.pinned),
            forgotten: Versioned(u32::from(memory.forgotten_at.is_some()), memory.forgotten_at),
            project: Versioned(0, project),
            agent: memory.agent,
            private: memory.private,
            who: memory.who,
            session: memory.session,
            created: memory.created_at,
            updated: Versioned(edits as u32, memory.updated_at),
            history: History::default(),
            assertions: Vec::new(),
            after,
        };
        record.add(&memory.history, &memory.assertions);
        record
    }

    pub fn memory(&self, project: Option<Project>) -> Memory {
        let record = self.clone();
        Memory {
            id: record.id,
            content: record.content.1,
            kind: record.kind.1,
            tags: record.tags.1,
            importance: record.importance.1,
            pinned: record.pinned.1,
            project,
            agent: record.agent,
            private: record.private,
            mirrored: false,
            who: record.who,
            session: record.session,
            created_at: record.created,
            updated_at: record.updated.1,
            forgotten_at: record.forgotten.1,
            history: record.history.revisions().cloned().collect(),
            assertions: record.assertions,
        }
    }

    /// Takes on what has been done to the memory here, all but a move.
    pub fn follow(&mut self, memory: &Memory) {
        self.content.set(&memory.content);
        self.kind.set(&memory.kind);
        self.tags.set(&memory.tags);
        self.importance.set(&memory.importance);
        self.pinned.set(&memory.pinned);
        if memory.forgotten_at.is_some() != self.forgotten.1.is_some() {
            self.forgotten.set(&memory.forgotten_at);
        }
        self.updated.set(&memory.updated_at);
        self.add(&memory.history, &memory.assertions);
    }

    /// Of two texts one wins, and the other goes into the history.
    pub fn merge(&mut self, other: &Self) {
        let texts = [self.as_revision(), other.as_revision()];
        self.content.merge(&other.content);
        self.kind.merge(&other.kind);
        self.tags.merge(&other.tags);
        self.importance.merge(&other.importance);
        self.pinned.merge(&other.pinned);
        self.forgotten.merge(&other.forgotten);
        self.project.merge(&other.project);
        // These never change. They differ only where two machines gave one id to the same text.
        if (other.private, &other.agent, &other.who, &other.session)
            > (self.private, &self.agent, &self.who, &self.session)
        {
            (self.private, self.agent) = (other.private, other.agent.clone());
            (self.who, self.session) = (other.who.clone(), other.session.clone());
        }
        self.updated.merge(&other.updated);
        self.created = self.created.min(other.created);
        self.history.merge(&other.history);
        unite(&mut self.assertions, &other.assertions);
        unite(&mut self.after, &other.after);
        for text in texts {
            if text.content != self.content.1
                && self.history.revisions().all(|past| past.content != text.content)
            {
                self.add(&[text], &[]);
            }
        }
    }

    /// Takes on the pin, the tags, the history and the assertions of another memory that says the same.
    pub fn absorb(&mut self, other: &Self) {
        let mut tags = self.tags.1.clone();
        tags.extend(other.tags.1.iter().filter(|tag| !self.tags.1.contains(tag)).cloned());
        self.tags.set(&tags);
        self.pinned.set(&(self.pinned.1 || other.pinned.1));
        self.history.merge(&other.history);
        unite(&mut self.assertions, &other.assertions);
    }

    pub fn highest_counter(&self) -> u32 {
        let Self { content, kind, tags, importance, pinned, forgotten, project, updated, .. } = self;
        let counters = [content.0, kind.0, tags.0, importance.0, pinned.0, forgotten.0, project.0, updated.0];
        counters.into_iter().fold(0, u32::max)
    }

    /// Redacts it and holds it to the limits of any memory.
    pub fn prepare(&mut self, redactor: &Redactor, now: Timestamp) -> Result<(), String> {
        if self.id.is_empty() || self.history.revisions().count() > MOST_REVISIONS {
            return Err(format!("a memory needs an id, and has at most {MOST_REVISIONS} revisions"));
        }
        let mut memory = self.memory(None);
        memory.prepare(redactor, now)?;
        (self.content.1, self.kind.1, self.tags.1, self.who) =
            (memory.content, memory.kind, memory.tags, memory.who);
        self.history.reword(memory.history);
        self.assertions.clear();
        unite(&mut self.assertions, &memory.assertions);
        Ok(())
    }

    fn add(&mut self, history: &[Revision], assertions: &[Assertion]) {
        self.history.append(history);
        unite(&mut self.assertions, assertions);
    }

    fn as_revision(&self) -> Revision {
        Revision {
            until: self.updated.1,
            reason: OVERTAKEN.into(),
            content: self.content.1.clone(),
            kind: self.kind.1.clone(),
            tags: self.tags.1.clone(),
            importance: self.importance.1,
        }
    }
}
