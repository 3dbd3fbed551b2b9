//! Carrying the off-record notes in a backup, in a table that no live store has. Without them, a session
//! that goes on in a new home would be captured whole.

use std::path::Path;

use rusqlite::Connection;

use super::error::RecoveryError;
use crate::layout::Layout;
use crate::sessions::off_record::transfer::{self, NoteFile};
use crate::sql;

const CREATE: &str = "CREATE TABLE IF NOT EXISTS off_record_files (name TEXT NOT NULL, bytes BLOB NOT NULL)";

pub(super) fn pack(layout: &Layout, backup: &Path) -> Result<(), RecoveryError> {
    let mut db = Connection::open(backup)?;
    let db = db.transaction()?;
    db.execute(CREATE, [])?;
    for NoteFile { name, bytes } in transfer::export(layout)? {
        sql::run(&db, "INSERT INTO off_record_files (name, bytes) VALUES (?, ?)", (name, bytes))?;
    }
    Ok(db.commit()?)
}

/// Moves the notes from `db`, which is a copy of a backup, into the workspace.
pub(super) fn unpack(layout: &Layout, db: &Connection) -> Result<(), RecoveryError> {
    // A store that was replaced can be restored too, and has no such table.
    db.execute(CREATE, [])?;
    let files = sql::rows(db, "SELECT name, bytes FROM off_record_files ORDER BY rowid", [], |row| {
        Ok(NoteFile { name: row.get(0)?, bytes: row.get(1)? })
    })?;
    transfer::import(layout, files)?;
    db.execute("DROP TABLE off_record_files", [])?;
    Ok(())
}
