//! A log of what was forgotten and erased, by id alone. It lies beside the store, so that a repair or a
//! restore revives none of it even when the store is gone.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;

use jiff::Timestamp;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use signet_harness::files;

use super::error::StoreError;
use crate::ids::MemoryId;
use crate::layout::Layout;
use crate::project::Project;
use crate::sql::{self, Time, fingerprint};

/// In a memory's history, before the id of its replacement.
pub(crate) const SUPERSEDED_BY: &str = "superseded by ";

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "was", rename_all = "lowercase")]
pub(crate) enum Removal {
    Forgotten {
        id: MemoryId,
        at: Timestamp,
    },
    /// It has just been forgotten, and only because another took its place.
    Superseded {
        id: MemoryId,
        by: MemoryId,
    },
    /// A forgotten memory was brought back.
    Restored {
        id: MemoryId,
    },
    /// A memory or a session.
    Erased {
        id: String,
    },
    /// All that a project had until then. It is named by the fingerprint of its id, or of one of its folders.
    Emptied {
        project: i64,
        at: Timestamp,
    },
}

impl Removal {
    pub fn emptied(name: &str, at: Timestamp) -> Self {
        Self::Emptied { project: fingerprint([name]), at }
    }
}

/// When projects were forgotten. What a harness still has from before then is not to come in.
pub struct ForgottenProjects(BTreeMap<i64, Timestamp>);

impl ForgottenProjects {
    pub fn read(layout: &Layout) -> io::Result<Self> {
        Ok(Self(Removals::logged(layout)?.emptied))
    }

    pub fn covers(&self, project: &Project, time: Timestamp) -> bool {
        let names = [&*project.id, &*project.folder.to_string_lossy()].map(|name| fingerprint([name]));
        names.iter().any(|name| self.0.get(name).is_some_and(|forgotten| time <= *forgotten))
    }
}

/// The removals that stand.
#[derive(Debug, Default)]
pub(crate) struct Removals {
    pub forgotten: BTreeMap<MemoryId, Timestamp>,
    pub erased: BTreeSet<String>,
    emptied: BTreeMap<i64, Timestamp>,
    /// For those of the forgotten that were superseded.
    replacements: BTreeMap<MemoryId, MemoryId>,
}

pub(crate) fn note(layout: &Layout, removals: &[Removal]) -> Result<(), StoreError> {
    if removals.is_empty() {
        return Ok(());
    }
    let lines: Result<Vec<_>, _> = removals.iter().map(serde_json::to_string).collect();
    let log = files::append_line(&path(layout), &lines.map_err(io::Error::from)?.join("\n"))?;
    Ok(log.sync_data()?)
}

impl Removals {
    pub fn logged(layout: &Layout) -> io::Result<Self> {
        let mut removals = Self::default();
        for removal in files::read_lines(&path(layout))? {
            match removal {
                Removal::Forgotten { id, at } => {
                    removals.replacements.remove(&id);
                    removals.forgotten.insert(id, at);
                }
                Removal::Superseded { id, by } => drop(removals.replacements.insert(id, by)),
                Removal::Restored { id } => drop(removals.forgotten.remove(&id)),
                Removal::Erased { id } => drop(removals.erased.insert(id)),
                Removal::Emptied { project, at } => drop(removals.emptied.insert(project, at)),
            }
        }
        Ok(removals)
    }

    /// Adds what a store itself records. The first release kept no log, and let an import revive an id.
    pub fn add_from(&mut self, db: &Connection) -> Result<(), StoreError> {
        let sql = "SELECT id FROM erased WHERE id NOT IN (SELECT id FROM memories)";
        self.erased.extend(sql::rows(db, sql, [], |row| row.get::<_, String>(0))?);
        let sql = "SELECT id, forgotten FROM memories WHERE forgotten IS NOT NULL";
        self.forgotten.extend(sql::rows(db, sql, [], |row| Ok((row.get(0)?, row.get::<_, Time>(1)?.0)))?);
        let sql = "SELECT old.id, new.id FROM memories AS old JOIN memories AS new
                   ON new.id = replace(old.history ->> '$[#-1].reason', ?, '') WHERE old.forgotten IS NOT NULL";
        self.replacements.extend(sql::rows(db, sql, [SUPERSEDED_BY], |row| Ok((row.get(0)?, row.get(1)?)))?);
        Ok(())
    }

    /// Whether a forgotten memory only gave way to one that `db` lacks. Forgetting it would then leave neither.
    pub fn lacks_replacement(&self, db: &Connection, id: &MemoryId) -> Result<bool, StoreError> {
        let (mut latest, mut seen) = (id, BTreeSet::new());
        while seen.insert(latest) {
            if self.erased.contains(&**latest) {
                return Ok(false);
            }
            if !self.forgotten.contains_key(latest) {
                return Ok(true);
            }
            let Some(next) = self.replacements.get(latest) else { return Ok(false) };
            if sql::row(db, "SELECT 1 FROM memories WHERE id = ?", [next], |_| Ok(()))?.is_some() {
                return Ok(false);
            }
            latest = next;
        }
        Ok(false)
    }
}

pub(crate) fn path(layout: &Layout) -> PathBuf {
    layout.state_dir().join("removals.jsonl")
}
