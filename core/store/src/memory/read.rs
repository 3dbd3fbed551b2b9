//! Reading memories.

use std::collections::BTreeSet;

use jiff::Timestamp;
use rusqlite::{Connection, Row, params, params_from_iter};
use serde::Serialize;

use super::{Filter, Memory, MemoryError};
use crate::database::Database;
use crate::error::StoreError;
use crate::ids::{DocId, MemoryId, SessionId};
use crate::project::Project;
use crate::shelf::{MIRROR_OF, Shelves, View};
use crate::sql::{self, Json, Page, Time};
use crate::store::Store;
use crate::{assertions, checkouts};

/// `CROSS JOIN` makes SQLite start from the memories, and so from their indexes.
pub(super) const SELECT: &str =
    "SELECT doc, memories.id, content, type, tags, importance, pinned, project, agent, owner,
    who, session, created, updated, forgotten, history, folder
    FROM memories CROSS JOIN placed_shelves ON placed_shelves.id = shelf";

pub(super) fn with_doc(row: &Row) -> rusqlite::Result<(DocId, Memory)> {
    let owner: String = row.get(9)?;
    let mirrored = owner.starts_with(MIRROR_OF);
    let memory = Memory {
        id: row.get(1)?,
        content: row.get(2)?,
        kind: row.get(3)?,
        tags: row.get::<_, String>(4)?.split(',').filter(|tag| !tag.is_empty()).map(str::to_owned).collect(),
        importance: row.get(5)?,
        pinned: row.get(6)?,
        project: checkouts::project_in(row, 7, 16)?,
        agent: row.get(8)?,
        private: !owner.is_empty() && !mirrored,
        mirrored,
        who: row.get(10)?,
        session: row.get(11)?,
        created_at: row.get::<_, Time>(12)?.0,
        updated_at: row.get::<_, Time>(13)?.0,
        forgotten_at: row.get::<_, Option<Time>>(14)?.map(|time| time.0),
        history: row.get::<_, Json<_>>(15)?.0,
        assertions: Vec::new(),
    };
    Ok((row.get(0)?, memory))
}

fn alone(row: &Row) -> rusqlite::Result<Memory> {
    with_doc(row).map(|(_, memory)| memory)
}

/// A memory that `view` holds, forgotten or not, with its history and assertions.
pub fn get(store: &Store, view: &View, id: &MemoryId) -> Result<Memory, MemoryError> {
    let database = store.existing()?.ok_or_else(|| MemoryError::NotFound(id.clone()))?;
    Ok(find(&database.db, view, id)?.1)
}

pub(crate) fn find(db: &Connection, view: &View, id: &MemoryId) -> Result<(DocId, Memory), MemoryError> {
    let shelves = view.shelves(db)?;
    let found = sql::row(db, &format!("{SELECT} WHERE memories.id = ?"), [id.trim()], with_doc)?;
    let (doc, memory) =
        found.filter(|(doc, _)| shelves.hold(*doc)).ok_or_else(|| MemoryError::NotFound(id.clone()))?;
    Ok((doc, Memory { assertions: assertions::asserted_by(db, &memory.id)?, ..memory }))
}

#[derive(Debug, Default, Serialize)]
pub struct Listing {
    pub memories: Vec<Memory>,
    /// On all pages.
    pub total: u32,
}

/// The newest first, or of the forgotten ones the last to be forgotten.
pub fn list(store: &Store, view: &View, filter: &Filter, page: Page) -> Result<Listing, StoreError> {
    let Some(database) = store.existing()? else { return Ok(Listing::default()) };
    database.read(|db| {
        let (shelves, (condition, values)) = (view.shelves(db)?, filter.sql());
        let condition = format!("+shelf IN ({}) AND {condition}", shelves.sql());
        let Page { offset, limit } = page;
        let order = if filter.forgotten { "forgotten DESC, created DESC" } else { "created DESC" };
        let sql =
            format!("{SELECT} WHERE {condition} ORDER BY {order}, doc DESC LIMIT {limit} OFFSET {offset}");
        let memories = sql::rows(db, &sql, params_from_iter(&values), alone)?;
        let total = if values.is_empty() && !filter.forgotten {
            shelves.0.iter().map(|shelf| shelf.memories).sum()
        } else {
            let sql = format!("SELECT count(*) FROM memories WHERE {condition}");
            db.query_row(&sql, params_from_iter(&values), |row| row.get(0))?
        };
        Ok(Listing { memories, total })
    })
}

/// The types and the origins that memories have.
#[derive(Debug, Default, Serialize)]
pub struct Labels {
    pub types: BTreeSet<String>,
    pub origins: BTreeSet<String>,
}

pub fn labels(store: &Store) -> Result<Labels, StoreError> {
    store.read(|db| {
        let pairs = sql::rows(db, "SELECT DISTINCT type, who FROM memories", [], |row| row.try_into())?;
        let (types, origins) = pairs.into_iter().unzip::<String, String, _, _>();
        Ok(Labels { types, origins })
    })
}

/// The memory with this number, if `filter` admits it.
pub(crate) fn matching(db: &Connection, doc: DocId, filter: &Filter) -> Result<Option<Memory>, StoreError> {
    let (condition, mut values) = filter.sql();
    values.push(doc.number().into());
    sql::row(db, &format!("{SELECT} WHERE {condition} AND doc = ?"), params_from_iter(values), alone)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pinning {
    Pinned,
    Unpinned,
}

/// The first `limit` live memories by importance and recency.
pub fn foremost(store: &Store, view: &View, pinning: Pinning, limit: u32) -> Result<Vec<Memory>, StoreError> {
    store.read(|db| foremost_in(db, view, pinning, limit, store.clock.latest_plausible()))
}

/// Those dated after `latest` come last, or a
/// wrong clock would have them lead for years. It reads about `limit` rows a shelf, whatever the store's size.
pub(super) fn foremost_in(
    db: &Connection,
    view: &View,
    pinning: Pinning,
    limit: u32,
    latest: Timestamp,
) -> Result<Vec<Memory>, StoreError> {
    let sql = format!(
        "{SELECT} WHERE shelf = ? AND forgotten IS NULL AND pinned = ? ORDER BY standing DESC, doc DESC"
    );
    let (mut statement, limit) = (db.prepare_cached(&sql)?, limit as usize);
    let mut memories = Vec::new();
    for shelf in view.shelves(db)?.0.iter().filter(|shelf| shelf.memories > 0) {
        let (mut plausible, mut future) = (Vec::new(), Vec::new());
        let mut rows = statement.query(params![shelf.id, pinning == Pinning::Pinned])?;
        while plausible.len() < limit
            && let Some(row) = rows.next()?
        {
            if row.get::<_, Time>("updated")?.0 <= latest {
                plausible.push(alone(row)?);
            } else if future.len() < limit {
                future.push(alone(row)?);
            }
        }
        memories.extend(plausible.into_iter().chain(future));
    }
    let order = |memory: &Memory| (memory.updated_at <= latest, memory.rank(), memory.project.is_some());
    memories.sort_by(|a, b| order(b).partial_cmp(&order(a)).unwrap_or(std::cmp::Ordering::Equal));
    memories.truncate(limit);
    Ok(memories)
}

/// How many live memories `view` holds that are pinned, or that are not.
pub fn count(store: &Store, view: &View, pinning: Pinning) -> Result<u32, StoreError> {
    let Some(Database { db, .. }) = store.existing()? else { return Ok(0) };
    let sql = "SELECT count(*) FROM memories WHERE shelf = ? AND forgotten IS NULL AND pinned = 1";
    let (mut all, mut pinned) = (0, 0);
    for shelf in view.shelves(db)?.0.iter().filter(|shelf| shelf.memories > 0) {
        all += shelf.memories;
        pinned += sql::row(db, sql, [shelf.id], |row| row.get::<_, u32>(0))?.unwrap_or_default();
    }
    Ok(if pinning == Pinning::Pinned { pinned } else { all.saturating_sub(pinned) })
}

/// Every project that has a pin of its own.
pub fn projects_with_pins(store: &Store) -> Result<Vec<Project>, StoreError> {
    let sql = "SELECT DISTINCT project FROM shelves WHERE project != '' AND EXISTS
               (SELECT 1 FROM memories WHERE shelf = shelves.id AND forgotten IS NULL AND pinned = 1)";
    store.read(|db| {
        let ids = sql::rows(db, sql, [], |row| row.get(0))?;
        ids.into_iter().map(|id| checkouts::project(db, id)).collect()
    })
}

/// The live memories that a session stored.
pub(crate) fn of_session(
    db: &Connection,
    shelves: &Shelves,
    session: &SessionId,
    limit: u32,
) -> Result<Vec<Memory>, StoreError> {
    let sql = format!(
        "{SELECT} WHERE session = ? AND forgotten IS NULL AND +shelf IN ({}) ORDER BY +created, doc LIMIT ?",
        shelves.sql()
    );
    sql::rows(db, &sql, params![session, limit], alone)
}
