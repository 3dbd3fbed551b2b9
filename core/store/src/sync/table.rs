//! The tables in which a store keeps track of sync.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use serde::Serialize;

use super::record::Record;
use super::versioned::as_json;
use crate::error::StoreError;
use crate::ids::{MemoryId, ProjectId};
use crate::sql::{self, Json, Time};
use crate::store::Store;

/// A record, with what only this machine knows of it.
pub(super) struct Row {
    pub record: Record,
    /// Empty for none.
    pub project: ProjectId,
    pub folded_into: Option<MemoryId>,
    pub is_foreign: bool,
}

impl Row {
    pub fn of(record: Record, project: ProjectId) -> Self {
        Self { record, project, folded_into: None, is_foreign: false }
    }

    pub fn get(db: &Connection, key: &str) -> Result<Option<Self>, StoreError> {
        Ok(Self::such_that(db, "key = ?", [key])?.pop())
    }

    pub fn such_that(
        db: &Connection,
        condition: &str,
        values: impl rusqlite::Params,
    ) -> Result<Vec<Self>, StoreError> {
        let sql =
            format!("SELECT record, project, folded_into, is_foreign FROM sync_records WHERE {condition}");
        sql::rows(db, &sql, values, |row| {
            let (Json(record), project, folded_into, is_foreign) = row.try_into()?;
            Ok(Self { record, project, folded_into, is_foreign })
        })
    }

    /// Its part is written again only if this changes anything.
    pub fn save(&self, db: &Connection) -> Result<(), StoreError> {
        let sql = "INSERT INTO sync_records (key, part, project, folded_into, is_foreign, record) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                   ON CONFLICT DO UPDATE SET project = ?3, folded_into = ?4, is_foreign = ?5, record = ?6
                   WHERE project != ?3 OR folded_into IS NOT ?4 OR is_foreign != ?5 OR record != ?6";
        let (key, part) = (self.record.key(), self.record.part());
        let values =
            params![key, part, self.project, self.folded_into, self.is_foreign, as_json(&self.record)];
        if sql::run(db, sql, values)? > 0 { touch(db, &part) } else { Ok(()) }
    }

    pub fn delete(&self, db: &Connection) -> Result<(), StoreError> {
        sql::run(db, "DELETE FROM sync_records WHERE key = ?", [self.record.key()])?;
        touch(db, &self.record.part())
    }
}

pub(super) fn touch(db: &Connection, part: &str) -> Result<(), StoreError> {
    let sql = "INSERT INTO sync_parts (part, changes) VALUES (?, 1) ON CONFLICT DO UPDATE SET changes = changes + 1";
    sql::run(db, sql, [part]).map(drop)
}

pub(super) fn has_changes(db: &Connection) -> Result<bool, StoreError> {
    Ok(sql::row(db, "SELECT 1 FROM sync_changes", [], |_| Ok(()))?.is_some())
}

/// Says that a change here has been dealt with, or was sync's own doing. Returns whether there was one.
pub(super) fn take_change(db: &Connection, kind: &str, id: &str) -> Result<bool, StoreError> {
    Ok(sql::run(db, "DELETE FROM sync_changes WHERE kind = ? AND id = ?", [kind, id])? > 0)
}

pub(super) fn exist(db: &Connection) -> Result<bool, StoreError> {
    Ok(db.table_exists(None::<&str>, "sync_records")?)
}

pub(super) fn create(store: &Store) -> Result<(), StoreError> {
    let database = store.open()?;
    if exist(&database.db)? {
        return Ok(());
    }
    database.write(|db| if exist(db)? { Ok(()) } else { Ok(db.execute_batch(include_str!("tables.sql"))?) })
}

/// Has the next sync read every file again, and write all of its own.
pub fn rewrite_all(store: &Store) -> Result<(), StoreError> {
    create(store)?;
    store
        .open()?
        .write(|db| Ok(db.execute_batch("DELETE FROM sync_settings; UPDATE sync_parts SET file = NULL")?))
}

#[derive(Debug, Serialize)]
pub struct Machine {
    /// The name of its folder.
    pub id: String,
    pub name: String,
    /// When its files last brought anything new, by this machine's clock.
    pub heard: Timestamp,
}

/// The machines whose files were in the folder at the last sync, this one among them.
pub fn machines(store: &Store) -> Result<Vec<Machine>, StoreError> {
    store.read(|db| {
        if !exist(db)? {
            return Ok(Vec::new());
        }
        sql::rows(db, "SELECT id, name, heard FROM sync_machines ORDER BY name, id", [], |row| {
            Ok(Machine { id: row.get(0)?, name: row.get(1)?, heard: row.get::<_, Time>(2)?.0 })
        })
    })
}
