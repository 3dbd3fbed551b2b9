//! Building a sound store from a damaged one, and from the copies that lie around it.

use rusqlite::Connection;
use serde::Serialize;

use super::error::RecoveryError;
use super::replacement::{Contents, Replaced, Replacement};
use super::salvage::{self, Salvaged};
use crate::database::{locks, schema};
use crate::error::StoreError;
use crate::ids::ShelfId;
use crate::memory::{self, Memory, MemoryError, Writer, snapshot};
use crate::project::{Project, Repository};
use crate::removals::Removals;
use crate::secrets::Redactor;
use crate::store::Store;
use crate::{assertions, checkouts, index, sessions, sql};

#[derive(Debug, Serialize)]
pub struct Repaired {
    #[serde(flatten)]
    pub replaced: Replaced,
    /// Memories that the store had lost, and the snapshot or `MEMORY.md` still had.
    pub memories_from_copies: u32,
    pub turns_from_transcripts: u32,
    /// By the store's own counts. `None` where those were lost too.
    pub lost: Option<Lost>,
    /// The tables that could not be read whole.
    pub damaged_tables: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Lost {
    pub memories: u32,
    pub turns: u32,
}

/// What a repair would mend, if anything.
pub fn diagnose(store: &Store) -> Result<Option<String>, StoreError> {
    // Opened apart, so that it is closed again before it is replaced.
    let damage = Store::new(store.layout.clone(), store.clock.clone()).damage();
    match damage {
        Ok(damage) => Ok(damage.map(|damage| format!("the store is damaged: {damage}"))),
        Err(error @ StoreError::Vanished(_)) => Ok(Some(error.to_string())),
        Err(error) if error.is_damage() => Ok(Some(error.to_string())),
        Err(error) => Err(error),
    }
}

/// `store` must not have been opened.
pub fn repair(store: &Store) -> Result<Repaired, RecoveryError> {
    let lock = locks::exclusive(&store.layout, store.timeout())?;
    let mut replacement = Replacement::new(store, None)?;
    let db = replacement.db.transaction()?;
    let salvaged = salvage::copy_rows(&store.layout.store_file(), &db)?;
    let counted = Contents::of(&db)?;
    let read_shelves = count_shelves(&db)?;
    restore_shelves(&db, &salvaged)?;
    let has_counts = read_shelves > 0 && read_shelves == count_shelves(&db)?;
    schema::upgrade(&db, store.clock.now())?;

    restore_checkouts(store, &db, &salvaged)?;

    let redactor = Redactor::for_storage(&store.layout);
    let mut writer = Writer::new(&db, &redactor, store.clock.now());
    writer.index_all()?;
    let turns_from_transcripts = sessions::rebuild::sessions(store, &db, &salvaged.session_ids)?;
    index::match_with_queue(&db)?;
    let memories_from_copies = draw_on_copies(store, &mut writer, &salvaged)?;
    memory::mirror::mark_stale(&db)?;
    let now = Contents::of(&db)?;
    db.commit()?;

    let lost = Lost {
        memories: counted.memories.saturating_sub(now.memories),
        turns: counted.turns.saturating_sub(now.turns),
    };
    let rows_are_whole = !salvaged.is_damaged("memories") && !salvaged.is_damaged("turns");
    replacement.reapply(store, &Removals::logged(&store.layout)?)?;
    Ok(Repaired {
        replaced: replacement.install(store, lock, "damaged")?,
        memories_from_copies,
        turns_from_transcripts,
        lost: if rows_are_whole || has_counts { Some(lost) } else { None },
        damaged_tables: salvaged.damaged,
    })
}

fn count_shelves(db: &Connection) -> rusqlite::Result<u32> {
    db.query_row("SELECT count(*) FROM shelves", [], |row| row.get(0))
}

/// Rows are seen through their shelves, so every shelf in use must be there. One whose project is lost gets a
/// name that is no project's, since making it global would show its rows everywhere.
fn restore_shelves(db: &Connection, salvaged: &Salvaged) -> Result<(), StoreError> {
    for (id, (project, owner)) in &salvaged.shelves {
        sql::run(
            db,
            "INSERT OR IGNORE INTO shelves (id, project, owner) VALUES (?, ?, ?)",
            (id, project, owner),
        )?;
    }
    let sql = format!(
        "INSERT OR IGNORE INTO shelves (id, project, owner) SELECT shelf, 'unknown project ' || shelf, '' FROM
         (SELECT shelf FROM memories UNION SELECT shelf FROM sessions UNION SELECT doc >> {} FROM turns);
         UPDATE shelves SET memories = 0, turns = 0",
        ShelfId::SHIFT
    );
    Ok(db.execute_batch(&sql)?)
}

/// A project whose checkouts are lost is looked for where the snapshot has it, or else in its first folder.
fn restore_checkouts(store: &Store, db: &Connection, salvaged: &Salvaged) -> Result<(), StoreError> {
    if salvaged.is_damaged("checkouts") {
        for (memory, repository) in snapshot::read(&store.layout)? {
            if let Some(project) = &memory.project {
                checkouts::restore(db, project, repository)?;
            }
        }
    }
    for id in sql::rows(db, "SELECT project FROM shelves WHERE project != ''", [], |row| row.get(0))? {
        checkouts::restore(db, &Project::named(id), Repository::default())?;
    }
    Ok(())
}

/// Returns how many live memories that brought back.
fn draw_on_copies(store: &Store, writer: &mut Writer, salvaged: &Salvaged) -> Result<u32, RecoveryError> {
    let mut copies: Vec<Memory> = Vec::new();
    if salvaged.is_damaged("memories") || salvaged.is_damaged("assertions") {
        copies.extend(snapshot::read(&store.layout)?.into_iter().map(|(memory, _)| memory));
    }
    if salvaged.is_damaged("memories") {
        copies = memory::merge(copies, memory::file::listed(store).unwrap_or_default(), store.clock.now());
    }
    let mut added = 0;
    for memory in copies {
        let (id, is_live, assertions) =
            (memory.id.clone(), memory.forgotten_at.is_none(), memory.assertions.clone());
        match writer.insert(memory) {
            Ok(stored) => added += u32::from(stored.is_new && is_live),
            Err(MemoryError::Invalid(_)) => continue,
            Err(error) => return Err(error.into()),
        }
        if let Some(shelf) =
            sql::row(writer.db, "SELECT shelf FROM memories WHERE id = ?", [&id], |row| row.get(0))?
        {
            assertions::insert(writer.db, shelf, Some(&id), &assertions)?;
        }
    }
    writer.index()?;
    let sql =
        "DELETE FROM assertions WHERE memory NOT IN (SELECT id FROM memories) OR NOT json_valid(assertion)";
    writer.db.execute(sql, [])?;
    Ok(added)
}
