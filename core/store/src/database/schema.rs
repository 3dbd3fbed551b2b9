//! The store's formats, and the way from each to the next.

use jiff::Timestamp;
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
    &[
        include_str!("schema/2-projects.sql"),
        include_str!("schema/2-heartbeats.sql"),
        include_str!("schema/2-models.sql"),
        include_str!("schema/2-review.sql"),
        include_str!("schema/2-search.sql"),
    ],
];

pub(crate) const LATEST: u32 = MIGRATIONS.len() as u32;

/// Zero for a database that holds no store.
pub(crate) fn format_of(db: &Connection) -> rusqlite::Result<u32> {
    db.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// Under this key, the table `imported` has two times between which release 0.1.0 is known to have run.
pub(crate) const FIRST_RELEASE: &str = "first release";

/// Brings the database up to date. Call it inside a transaction.
pub(crate) fn upgrade(db: &Connection, now: Timestamp) -> rusqlite::Result<()> {
    if format_of(db)? == 1 {
        // The sessions that came from the TypeScript Signet are older, and were never briefed.
        let sql = "INSERT OR REPLACE INTO imported (key, value)
                   SELECT ?1, min(coalesce(min(started), ?2), ?2) || ' ' || ?2 FROM sessions
                   WHERE key IN (SELECT session FROM live_sessions) OR NOT instr(progress, '\"offset\":0,')";
        db.execute(sql, (FIRST_RELEASE, now.as_millisecond()))?;
    }
    migrate(db, LATEST)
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
