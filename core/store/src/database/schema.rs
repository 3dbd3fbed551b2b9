//! The store's formats, and the way from each to the next.

use rusqlite::Connection;

/// `MIGRATIONS[n]` takes a store from format `n` to `n + 1`. A released one never changes.
const MIGRATIONS: &[&[&str]] = &[
    &[
        include_str!("schema/1-delivery.sql"),
        include_str!("schema/1-agents.sql"),
        include_str!("schema/1-memory.sql"),
        include_str!("schema/1-sessions.sql"),
        include_str!("schema/1-recall.sql"),
        include_str!("schema/1-import.sql"),
    ],
    &[include_str!("schema/2-projects.sql"), include_str!("schema/2-models.sql")],
];

pub(crate) const LATEST: u32 = MIGRATIONS.len() as u32;

/// Zero for a database that holds no store.
pub(crate) fn format_of(db: &Connection) -> rusqlite::Result<u32> {
    db.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// Brings the database up to `format`. Call it inside a transaction.
pub(crate) fn migrate(db: &Connection, format: u32) -> rusqlite::Result<()> {
    for from in format_of(db)?..format {
        for script in MIGRATIONS[from as usize] {
            db.execute_batch(script)?;
        }
        db.pragma_update(None, "user_version", from + 1)?;
    }
    Ok(())
}
