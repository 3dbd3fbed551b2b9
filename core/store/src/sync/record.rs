//! The records in a machine's files, one to a line.

use std::path::Path;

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
/// A counter that cannot rise would outrank every later change.
const HIGHEST_COUNTER: u32 = u32::MAX / 2;
const LONGEST_FOLDER: usize = 4_096;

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

    /// Why no machine could have written it, if so. Its texts are checked as they are stored.
    pub fn fault(&self) -> Option<&'static str> {
        let (counter, project) = match self {
            Self::Memory(memory) => (memory.highest_counter(), memory.project.1.as_ref()),
            Self::Agent(record) => (record.agent.0, None),
            Self::Fact(fact) => (0, fact.project.as_ref()),
            Self::ErasedProject(erasure) => (0, Some(&erasure.project)),
            Self::Session(session) => (session.version, session.project.as_ref()),
            Self::Erased(_) => (0, None),
        };
        if counter > HIGHEST_COUNTER {
            return Some("a counter is too high");
        }
        if project.is_some_and(|project| !names_a_folder(project)) {
            return Some("a project's folder is not a whole path");
        }
        None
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

/// A relative path would name whichever project the sync happens to run in.
fn names_a_folder(project: &Identity) -> bool {
    let folder = Path::new(&project.folder);
    let is_placed = project.repository.is_known() || folder.has_root() || folder.starts_with("~");
    is_placed && project.folder.len() <= LONGEST_FOLDER && !project.folder.contains('\0')
}

pub(super) fn part_of(id: &str) -> String {
    files::sha256(id.as_bytes())[..2].into()
}
