//! Memories that follow a harness's own files. They lie on a shelf of their own, which that harness does not see.

use std::collections::BTreeSet;

use rusqlite::Connection;
use signet_harness::files;

use super::write::writing;
use super::{Memory, MemoryError, read};
use crate::error::StoreError;
use crate::ids::MemoryId;
use crate::removals::Removals;
use crate::shelf::View;
use crate::sql;
use crate::store::Store;

const PREFIX: &str = "mirror-";

pub(crate) fn is_id(id: &str) -> bool {
    id.starts_with(PREFIX)
}

/// One folder of a harness's memory. The ids of its memories start with this.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Folder(String);

impl Folder {
    pub fn named(name: &str) -> Self {
        Self(format!("{PREFIX}{:.6}", files::sha256(name.as_bytes())))
    }

    pub fn id_of(&self, note: &str) -> MemoryId {
        format!("{}{:.6}", self.0, files::sha256(note.as_bytes())).into()
    }

    pub fn name(&self) -> &str {
        &self.0
    }
}

/// The folders that have memories from this harness.
pub fn folders(store: &Store, harness: &str) -> Result<BTreeSet<Folder>, StoreError> {
    let sql = "SELECT substr(id, 1, length(id) - 6) FROM memories WHERE id GLOB 'mirror-*' AND who = ? AND forgotten IS NULL";
    store.read(|db| Ok(sql::rows(db, sql, [harness], |row| row.get(0).map(Folder))?.into_iter().collect()))
}

/// Has every folder read again, for a store that may have lost some of their memories.
pub(crate) fn mark_stale(db: &Connection) -> Result<(), StoreError> {
    sql::run(db, "UPDATE imported SET value = 'stale' WHERE key GLOB ? || '??????'", [PREFIX]).map(drop)
}

/// Makes `wanted` the folder's memories. One that the user forgot stays forgotten, and one that they purged stays away.
pub fn replace(store: &Store, folder: &Folder, wanted: Vec<Memory>) -> Result<(), MemoryError> {
    // A store that was restored may never have had the row.
    let forgotten = Removals::logged(&store.layout).map_err(StoreError::from)?.forgotten;
    writing(store, |writer| {
        let sql = "SELECT id FROM memories WHERE id >= ?1 AND id < ?1 || 'g'";
        let mut gone: BTreeSet<MemoryId> =
            sql::rows(writer.db, sql, [&folder.0], |row| row.get(0))?.into_iter().collect();
        for mut memory in wanted {
            if memory.prepare(writer.redactor, writer.now).is_err() {
                continue;
            }
            memory.forgotten_at = forgotten.get(&memory.id).copied();
            if gone.remove(&memory.id) {
                let (doc, old) = read::find(writer.db, &View::everything(), &memory.id)?;
                if (&old.content, &old.kind, &old.project) == (&memory.content, &memory.kind, &memory.project)
                {
                    continue;
                }
                writer.delete(doc, &old)?;
                (memory.created_at, memory.forgotten_at) = (old.created_at, old.forgotten_at);
            }
            writer.insert(memory)?;
        }
        for id in gone {
            let (doc, old) = read::find(writer.db, &View::everything(), &id)?;
            if old.forgotten_at.is_none() {
                writer.delete(doc, &old)?;
            }
        }
        Ok(())
    })
}
