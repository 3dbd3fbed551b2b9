//! Projects as wholes: what each holds, merging two, and erasing one's rows.

use std::collections::BTreeMap;
use std::path::Path;

use rusqlite::Connection;
use serde::Serialize;
use signet_harness::files;
use signet_harness::text::counted;

use crate::error::StoreError;
use crate::ids::{MemoryId, ProjectId, SessionId, ShelfId};
use crate::memory::{self, MemoryError, snapshot};
use crate::project::Project;
use crate::removals::{self, Removal};
use crate::shelf::View;
use crate::store::Store;
use crate::{assertions, checkouts, sessions, sql};

/// So many memories are moved or erased in one transaction, so that hooks get their turn between.
const BATCH: u32 = 200;
/// Each session has a transaction of its own, but looking for files takes as long for many as for one.
const SESSION_BATCH: usize = 100;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Contents {
    pub memories: u32,
    pub forgotten: u32,
    pub sessions: u32,
    pub turns: u32,
}

impl Contents {
    /// Such as "12 memories and 1 session", counting the forgotten ones.
    pub fn describe(self) -> String {
        let memories = counted((self.memories + self.forgotten) as usize, "memory", "memories");
        format!("{memories} and {}", counted(self.sessions as usize, "session", "sessions"))
    }
}

/// Each project, by the folder that its rows are shown with. No folder is looked at.
pub fn all(store: &Store) -> Result<Vec<Project>, StoreError> {
    let sql = "SELECT DISTINCT project FROM checkouts";
    store.read(|db| {
        let ids = sql::rows(db, sql, [], |row| row.get(0))?;
        ids.into_iter().map(|id| checkouts::project(db, id)).collect()
    })
}

/// What each project holds that anything was ever stored in.
pub fn contents(store: &Store) -> Result<BTreeMap<ProjectId, Contents>, StoreError> {
    let sql = "SELECT project, sum(memories),
               sum((SELECT count(*) FROM memories WHERE doc BETWEEN shelves.id << ?1 AND ((shelves.id + 1) << ?1) - 1)),
               sum((SELECT count(*) FROM sessions WHERE shelf = shelves.id)), sum(turns)
               FROM shelves WHERE project != '' GROUP BY project";
    store.read(|db| {
        let rows = sql::rows(db, sql, [ShelfId::SHIFT], |row| {
            let (id, memories, with_forgotten, sessions, turns): (_, u32, u32, _, _) = row.try_into()?;
            Ok((
                id,
                Contents { memories, forgotten: with_forgotten.saturating_sub(memories), sessions, turns },
            ))
        })?;
        Ok(rows.into_iter().collect())
    })
}

/// Gives all of `from` to `into`. Its folders go last, so that a merge that is cut short can be run again.
pub fn merge(store: &Store, from: &Project, into: &Project) -> Result<(), MemoryError> {
    let database = store.open()?;
    for sighting in [&from.unsaved, &into.unsaved].into_iter().flatten() {
        database.write(|db| checkouts::save(db, sighting))?;
    }
    let into = &Project::new(into.id.clone(), into.folder.clone());
    // A running session may add to `from` meanwhile.
    while !database.write_durably(|db| hand_over_if_empty(db, &from.id, into))? {
        memory::writing(store, |writer| writer.move_all(&memory_ids(writer.db, &from.id)?, into))?;
        for id in sessions::transfer::ids_in(&database.db, &from.id)? {
            if let Some(old) = database.write(|db| sessions::transfer::move_to(store, db, &id, into))? {
                sessions::remove_own_files(store, &old).map_err(StoreError::from)?;
            }
        }
    }
    store.derived(
        gather_files(&sessions::files_folder(store, Some(from)), &sessions::files_folder(store, Some(into)))
            .map_err(Into::into),
    )?;
    store.derived(snapshot::retake(store))?;
    Ok(())
}

/// Whether a project's folders outlast its memories and sessions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Folders {
    Forget,
    /// An exclusion finds the project by them.
    Keep,
}

/// Erases a project's memories, sessions and files, and gives the ids of what was erased.
pub(crate) fn erase(store: &Store, project: &Project, folders: Folders) -> Result<Vec<String>, MemoryError> {
    let (database, mut erased) = (store.open()?, Vec::new());
    // Its id goes with its rows, and a folder that is seen again gets a new one.
    let mut emptied = vec![Removal::emptied(&project.id, store.clock.now())];
    for checkout in checkouts::of_project(store, &project.id)?.iter().filter(|checkout| !checkout.is_former) {
        emptied.push(Removal::emptied(&checkout.folder.to_string_lossy(), store.clock.now()));
    }
    store.derived(removals::note(&store.layout, &emptied))?;
    while !database.write_durably(|db| drop_if_empty(db, &project.id, folders))? {
        memory::writing(store, |writer| {
            for id in memory_ids(writer.db, &project.id)? {
                erased.push(writer.erase_rows(&View::everything(), &id)?.id.to_string());
            }
            Ok(())
        })?;
        erased.extend(erase_sessions(store, &sessions::transfer::ids_in(&database.db, &project.id)?)?);
    }
    let removed = files::optional(fs_err::remove_dir_all(sessions::files_folder(store, Some(project))));
    store.derived(removed.map_err(Into::into))?;
    Ok(erased)
}

/// The same, keeping its folders, and the memories and sessions with these ids.
pub(crate) fn erase_all_but(store: &Store, project: &Project, kept: &[String]) -> Result<(), MemoryError> {
    if kept.is_empty() {
        return erase(store, project, Folders::Keep).map(drop);
    }
    let db = &store.open()?.db;
    let sql = "SELECT memories.id FROM memories JOIN shelves ON shelves.id = shelf WHERE project = ?";
    let mut ids = sql::rows(db, sql, [&project.id], |row| row.get::<_, MemoryId>(0))?;
    ids.retain(|id| !kept.iter().any(|kept| **kept == **id));
    for ids in ids.chunks(BATCH as usize) {
        memory::writing(store, |writer| {
            ids.iter().try_for_each(|id| writer.erase(&View::everything(), id).map(drop))
        })?;
    }
    let mut ids = sessions::transfer::ids_in(db, &project.id)?;
    ids.retain(|id| !kept.iter().any(|kept| **kept == **id));
    Ok(erase_sessions(store, &ids).map(drop)?)
}

/// Gives the ids of what was erased, subagents among it.
fn erase_sessions(store: &Store, ids: &[SessionId]) -> Result<Vec<String>, StoreError> {
    let (database, mut erased) = (store.open()?, Vec::new());
    for ids in ids.chunks(SESSION_BATCH) {
        let mut gone = Vec::new();
        for id in ids {
            gone.extend(database.write(|db| sessions::erase_rows(db, id))?);
        }
        sessions::remove_files(store, &gone)?;
        let removals: Vec<_> =
            gone.iter().map(|session| Removal::Erased { id: session.id.to_string() }).collect();
        store.derived(removals::note(&store.layout, &removals))?;
        erased.extend(gone.iter().map(|session| session.id.to_string()));
    }
    Ok(erased)
}

fn memory_ids(db: &Connection, project: &ProjectId) -> Result<Vec<MemoryId>, StoreError> {
    let mut ids = Vec::new();
    for shelf in
        sql::rows(db, "SELECT id FROM shelves WHERE project = ?", [project], |row| row.get::<_, ShelfId>(0))?
    {
        let (sql, docs) = ("SELECT id FROM memories WHERE doc BETWEEN ? AND ? LIMIT ?", shelf.docs());
        ids.extend(sql::rows(db, sql, (docs.start(), docs.end(), BATCH), |row| row.get::<_, MemoryId>(0))?);
    }
    Ok(ids)
}

fn is_empty(db: &Connection, project: &ProjectId) -> Result<bool, StoreError> {
    let sql = "SELECT 1 FROM sessions JOIN shelves ON shelves.id = shelf WHERE project = ?";
    Ok(memory_ids(db, project)?.is_empty() && !db.prepare_cached(sql)?.exists([project])?)
}

fn hand_over_if_empty(db: &Connection, from: &ProjectId, into: &Project) -> Result<bool, StoreError> {
    if !is_empty(db, from)? {
        return Ok(false);
    }
    assertions::move_all(db, from, into)?;
    sql::run(db, "DELETE FROM shelves WHERE project = ?", [from])?;
    // With new numbers, since the project that stays has the first checkout.
    let sql = "SELECT number FROM checkouts WHERE project = ? ORDER BY number";
    for number in sql::rows(db, sql, [from], |row| row.get::<_, i64>(0))? {
        let sql = "UPDATE checkouts SET project = ?, number = (SELECT max(number) + 1 FROM checkouts) WHERE number = ?";
        sql::run(db, sql, (&into.id, number))?;
    }
    sql::run(db, "UPDATE live_sessions SET project = ?2 WHERE project = ?1", [from, &into.id])?;
    sql::run(db, "UPDATE runs SET project = ?2 WHERE project = ?1", [from, &into.id])?;
    Ok(true)
}

fn drop_if_empty(db: &Connection, project: &ProjectId, folders: Folders) -> Result<bool, StoreError> {
    if !is_empty(db, project)? {
        return Ok(false);
    }
    for sql in [
        "DELETE FROM assertions WHERE shelf IN (SELECT id FROM shelves WHERE project = ?)",
        // Sessions in the folders below have been told its memories too.
        "DELETE FROM frozen_briefings WHERE id IN (SELECT id FROM live_sessions WHERE project = ?1 OR EXISTS
         (SELECT 1 FROM checkouts WHERE checkouts.project = ?1 AND instr(cwd, folder) = 1))",
        // Another project may get its id. A guest's row keeps a session's summaries out of the store.
        "DELETE FROM live_sessions WHERE project = ? AND role != 'guest'",
        "DELETE FROM shelves WHERE project = ?",
    ] {
        sql::run(db, sql, [project])?;
    }
    if folders == Folders::Forget {
        sql::run(db, "DELETE FROM checkouts WHERE project = ?", [project])?;
    }
    Ok(true)
}

/// The files that are left are those of sessions that the store has lost, or of a merge that was cut short.
fn gather_files(from: &Path, into: &Path) -> std::io::Result<()> {
    let Some(entries) = files::optional(fs_err::read_dir(from))? else { return Ok(()) };
    files::create_private_dir(into)?;
    for entry in entries {
        let entry = entry?;
        let target = into.join(entry.file_name());
        if target.exists() {
            fs_err::remove_file(entry.path())?;
        } else {
            fs_err::rename(entry.path(), target)?;
        }
    }
    fs_err::remove_dir(from)
}
