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
use crate::sql::{self, Time};

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "was", rename_all = "lowercase")]
pub(crate) enum Removal {
    Forgotten {
        id: MemoryId,
        at: Timestamp,
    },
    /// A forgotten memory was brought back.
    Restored {
        id: MemoryId,
    },
    /// A memory or a session.
    Erased {
        id: String,
    },
}

/// The removals that stand.
#[derive(Debug, Default)]
pub(crate) struct Removals {
    pub forgotten: BTreeMap<MemoryId, Timestamp>,
    pub erased: BTreeSet<String>,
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
                Removal::Forgotten { id, at } => drop(removals.forgotten.insert(id, at)),
                Removal::Restored { id } => drop(removals.forgotten.remove(&id)),
                Removal::Erased { id } => drop(removals.erased.insert(id)),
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
        Ok(())
    }
}

fn path(layout: &Layout) -> PathBuf {
    layout.state_dir().join("removals.jsonl")
}
