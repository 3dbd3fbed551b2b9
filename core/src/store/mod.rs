//! The one SQLite file. Each subject keeps its own queries; this module opens and migrates it.

mod columns;
pub(crate) mod shelf;

use std::path::PathBuf;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Transaction, TransactionBehavior};

pub(crate) use columns::{Json, Time, fingerprint};
pub use shelf::View;

use crate::workspace::Workspace;
use crate::{Hint, files};

/// `MIGRATIONS[n]` takes a store from version `n` to `n + 1`. A released one never changes.
const MIGRATIONS: &[&[&str]] = &[&[
    include_str!("schema/1-delivery.sql"),
    include_str!("schema/1-agents.sql"),
    include_str!("schema/1-memory.sql"),
    include_str!("schema/1-sessions.sql"),
    include_str!("schema/1-recall.sql"),
    include_str!("schema/1-import.sql"),
]];

/// A checkpoint costs more than a whole hook, and a long log slows every open.
const CHECKPOINT_ABOVE_BYTES: u64 = 256 << 10;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the store `{}` was written by a newer Signet", .0.display())]
    TooNew(PathBuf),
    #[error("the store cannot be used: {0}")]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl StoreError {
    pub(crate) fn is_locked(&self) -> bool {
        matches!(self.code(), Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked))
    }

    pub(crate) fn is_damage(&self) -> bool {
        matches!(self.code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
    }

    fn code(&self) -> Option<ErrorCode> {
        match self {
            Self::Sqlite(error) => error.sqlite_error_code(),
            Self::TooNew(_) | Self::Io(_) => None,
        }
    }
}

impl Hint for StoreError {
    fn hint(&self) -> Option<String> {
        Some(match self {
            Self::TooNew(_) => "upgrade Signet; the store was left as it is".into(),
            Self::Sqlite(_) | Self::Io(_) => "run `signet doctor`".into(),
        })
    }
}

/// A stretch of a list.
#[derive(Debug, Clone, Copy)]
pub struct Page {
    pub offset: u32,
    pub limit: u32,
}

impl Page {
    pub fn first(limit: u32) -> Self {
        Self { offset: 0, limit }
    }
}

pub struct Store {
    pub(crate) db: Connection,
    path: PathBuf,
}

impl Store {
    pub(crate) fn open(workspace: &Workspace, patience: Duration) -> Result<Self, StoreError> {
        let path = workspace.store_file();
        if !path.exists() {
            files::create_ignored_dir(&workspace.state_dir())?;
            // SQLite gives its journals the mode of the main file.
            files::open_private(&path)?;
        }
        let store = Self { db: Connection::open(&path)?, path };
        store.db.busy_timeout(patience)?;
        store.db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        store.db.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")?;
        store.db.set_prepared_statement_cache_capacity(64);
        if store.version()? < MIGRATIONS.len() {
            store.migrate()?;
        }
        Ok(store)
    }

    /// Runs `work` as one transaction. The lock is taken first, so writers queue instead of failing.
    pub(crate) fn write<T, E: From<StoreError>>(
        &self,
        work: impl FnOnce(&Transaction) -> Result<T, E>,
    ) -> Result<T, E> {
        let transaction =
            Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate).map_err(StoreError::from)?;
        let result = work(&transaction)?;
        transaction.commit().map_err(StoreError::from)?;
        Ok(result)
    }

    /// Runs `work` on one state of the store, whatever others write meanwhile.
    pub(crate) fn read<T, E: From<StoreError>>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, E>,
    ) -> Result<T, E> {
        let snapshot = self.db.unchecked_transaction().map_err(StoreError::from)?;
        work(&snapshot)
    }

    /// Empties the write-ahead log, where erased text would otherwise linger.
    pub(crate) fn shred_log(&self) -> Result<(), StoreError> {
        Ok(self.db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?)
    }

    /// Whether the user erased the memory or the session with this id.
    pub fn was_erased(&self, id: &str) -> Result<bool, StoreError> {
        Ok(self.db.prepare_cached("SELECT 1 FROM erased WHERE id = ?")?.exists([id])?)
    }

    /// What SQLite finds wrong with the file, if anything. It reads all of it.
    pub fn damage(&self) -> Result<Option<String>, StoreError> {
        let verdict: String = self.db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        Ok(Some(verdict).filter(|verdict| verdict != "ok"))
    }

    fn version(&self) -> Result<usize, StoreError> {
        let version: u32 = self.db.pragma_query_value(None, "user_version", |row| row.get(0))?;
        match version as usize {
            version if version > MIGRATIONS.len() => Err(StoreError::TooNew(self.path.clone())),
            version => Ok(version),
        }
    }

    fn migrate(&self) -> Result<(), StoreError> {
        // Switching to WAL ignores the busy timeout, so first opens take turns.
        let turn = files::open_private(&self.path.with_extension("lock"))?;
        turn.file().lock()?;
        self.db.pragma_update(None, "journal_mode", "WAL")?;
        self.write(|transaction| {
            for script in MIGRATIONS[self.version()?..].iter().copied().flatten() {
                transaction.execute_batch(script)?;
            }
            Ok(transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?)
        })
    }
}

/// All the rows of a query.
pub(crate) fn rows<T>(
    db: &Connection,
    sql: &str,
    values: impl rusqlite::Params,
    read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>, StoreError> {
    Ok(db.prepare_cached(sql)?.query_map(values, read)?.collect::<Result<_, _>>()?)
}

/// The first row of a query.
pub(crate) fn row<T>(
    db: &Connection,
    sql: &str,
    values: impl rusqlite::Params,
    read: impl FnOnce(&rusqlite::Row) -> rusqlite::Result<T>,
) -> Result<Option<T>, StoreError> {
    Ok(db.prepare_cached(sql)?.query_row(values, read).optional()?)
}

/// Runs a statement, and gives the number of rows that it changed.
pub(crate) fn run(db: &Connection, sql: &str, values: impl rusqlite::Params) -> Result<usize, StoreError> {
    Ok(db.prepare_cached(sql)?.execute(values)?)
}

impl Drop for Store {
    fn drop(&mut self) {
        // Closing then removes the log, so a command that only read leaves no new file.
        let log = self.path.with_extension("db-wal");
        if log.metadata().is_ok_and(|log| log.len() == 0 || log.len() > CHECKPOINT_ABOVE_BYTES) {
            let _ = self.db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false);
        }
    }
}
