//! The old database, read without changing a byte of it. Its tables differ between releases, so every
//! column is probed for.

use std::path::Path;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};
use signet_store::database;

pub(super) struct OldStore(Connection);

/// One row. A column that this release lacks is `None`, like a null.
pub(super) struct Row<'r>(&'r rusqlite::Row<'r>);

/// With no locks there is no need for a shared-memory file beside the database.
const UNLOCKED_FILES: &str = if cfg!(windows) { "win32-none" } else { "unix-none" };

impl OldStore {
    /// An ordinary open would merge the write-ahead log into the file, and `immutable` would ignore it.
    pub fn open(path: &Path) -> rusqlite::Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let escaped = path.to_string_lossy().replace('%', "%25").replace('?', "%3f").replace('#', "%23");
        // Where there is no log, SQLite would create one.
        let immutable = !database::log_of(path).exists();
        let uri = format!("file:{escaped}?vfs={UNLOCKED_FILES}&immutable={}", u8::from(immutable));
        let db = Connection::open_with_flags(uri, flags)?;
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        db.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
        Ok(Self(db))
    }

    pub fn count(&self, table: &str) -> rusqlite::Result<u64> {
        let mut count = 0;
        self.each(&[table], &format!("SELECT count(*) AS n FROM {table}"), [], |row| {
            count = row.number("n").unwrap_or_default() as u64;
            Ok::<_, rusqlite::Error>(())
        })?;
        Ok(count)
    }

    /// Gives each row of `sql` to `visit`; none if one of `tables` does not exist.
    pub fn each<E: From<rusqlite::Error>>(
        &self,
        tables: &[&str],
        sql: &str,
        values: impl rusqlite::Params,
        mut visit: impl FnMut(Row) -> Result<(), E>,
    ) -> Result<(), E> {
        for table in tables {
            if !self.0.table_exists(None::<&str>, *table)? {
                return Ok(());
            }
        }
        let mut statement = self.0.prepare_cached(sql)?;
        let mut rows = statement.query(values)?;
        while let Some(row) = rows.next()? {
            visit(Row(row))?;
        }
        Ok(())
    }
}

impl Row<'_> {
    /// Ids were numbers in the oldest stores. An empty text counts as none.
    pub fn text(&self, column: &str) -> Option<String> {
        let text = match self.0.get_ref(column).ok()? {
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => String::from_utf8_lossy(bytes).into(),
            ValueRef::Integer(number) => number.to_string(),
            ValueRef::Real(number) => number.to_string(),
            ValueRef::Null => String::new(),
        };
        if text.trim().is_empty() { None } else { Some(text) }
    }

    pub fn number(&self, column: &str) -> Option<f64> {
        self.text(column)?.parse().ok()
    }

    pub fn flag(&self, column: &str) -> bool {
        self.number(column).is_some_and(|number| number != 0.0)
    }

    pub fn is(&self, column: &str, value: &str) -> bool {
        self.text(column).as_deref() == Some(value)
    }

    pub fn time(&self, column: &str) -> Option<Timestamp> {
        time(&self.text(column)?)
    }
}

/// SQLite's own defaults are in UTC, and do not say so.
pub(super) fn time(text: &str) -> Option<Timestamp> {
    text.parse().ok().or_else(|| TimeZone::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok())
}
