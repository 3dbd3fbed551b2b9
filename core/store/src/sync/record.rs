//! The records in a machine's files, one to a line.

use serde::{Deserialize, Serialize};
use signet_harness::files;

use super::memory_record::MemoryRecord;
use super::versioned::{Versioned, as_json};
use crate::agents::Agent;
use crate::assertions::Assertion;
use crate::ids::SessionId;
use crate::project::Identity;
use crate::sessions::Portable;

/// Before a session's id, as the name of the part that holds it alone.
pub(super) const SESSION_PART: &str = "session-";

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Record {
    Memory(Box<MemoryRecord>),
    /// The id of a memory or a session that was erased.
    Erased(String),
    Agent(AgentRecord),
    /// An assertion that rests on no memory.
    Fact(FactRecord),
    ErasedProject(ProjectErasure),
    Session(SessionRecord),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct AgentRecord {
    /// In lower case.
    pub name: String,
    /// `None` once it is removed.
    pub agent: Versioned<Option<Agent>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct FactRecord {
    pub assertion: Assertion,
    pub project: Option<Identity>,
    pub owner: Option<String>,
    pub after: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct ProjectErasure {
    pub id: String,
    pub project: Identity,
    /// The machines that shared the folder then. One that joins later keeps what it has.
    pub machines: Vec<String>,
    /// Those that have heard of it and acted.
    pub done: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct SessionRecord {
    pub id: SessionId,
    /// Only the machine that captures a session changes it.
    pub version: u32,
    pub project: Option<Identity>,
    pub after: Vec<String>,
    /// In a file only. The store has it in its own tables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<Box<Portable>>,
}

/// The key of a record of this kind.
pub(super) fn key(kind: &str, id: &str) -> String {
    format!("{kind} {id}")
}

impl Record {
    pub fn key(&self) -> String {
        match self {
            Self::Memory(memory) => key("memory", &memory.id),
            Self::Erased(id) => key("erased", id),
            Self::Agent(agent) => key("agent", &agent.name),
            Self::Fact(FactRecord { assertion, project, owner, .. }) => {
                key("fact", &files::sha256(as_json(&(assertion, project, owner)).as_bytes())[..16])
            }
            Self::ErasedProject(erasure) => key("project", &erasure.id),
            Self::Session(session) => key("session", &session.id),
        }
    }

    /// Which file it lies in. A change rewrites one of 256, and a memory lies with the record of its erasure.
    pub fn part(&self) -> String {
        match self {
            Self::Session(session) => format!("{SESSION_PART}{}", session.id),
            Self::Memory(memory) => part_of(&memory.id),
            Self::Erased(id) => part_of(id),
            other => part_of(&other.key()),
        }
    }

    /// The project that it belongs to, with the erasures of projects that it outlasts.
    pub fn place(&mut self) -> Option<(&Identity, &mut Vec<String>)> {
        match self {
            Self::Memory(memory) => Some((memory.project.1.as_ref()?, &mut memory.after)),
            Self::Fact(FactRecord { project, after, .. })
            | Self::Session(SessionRecord { project, after, .. }) => Some((project.as_ref()?, after)),
            Self::Erased(_) | Self::Agent(_) | Self::ErasedProject(_) => None,
        }
    }
}

pub(super) fn part_of(id: &str) -> String {
    files::sha256(id.as_bytes())[..2].into()
}
