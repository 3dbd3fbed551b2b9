//! The one SQLite file. Each subject keeps its own queries; this module opens and migrates it.

use std::path::PathBuf;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, Transaction, TransactionBehavior};

use crate::workspace::Workspace;
use crate::{Hint, files};

/// `MIGRATIONS[n]` takes a store from version `n` to `n + 1`. A released one never changes.
const MIGRATIONS: &[&[&str]] =
    &[&[include_str!("schema/1-delivery.sql"), include_str!("schema/1-agents.sql")]];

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

impl Hint for StoreError {
    fn hint(&self) -> Option<String> {
        Some(match self {
            Self::TooNew(_) => "upgrade Signet; the store was left as it is".into(),
            Self::Sqlite(_) | Self::Io(_) => "run `signet doctor`".into(),
        })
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
            let mut options = fs_err::OpenOptions::new();
            #[cfg(unix)]
            fs_err::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            options.create(true).append(true).open(&path)?;
        }
        let store = Self { db: Connection::open(&path)?, path };
        store.db.busy_timeout(patience)?;
        store.db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        store.db.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")?;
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

    fn version(&self) -> Result<usize, StoreError> {
        let version: u32 = self.db.pragma_query_value(None, "user_version", |row| row.get(0))?;
        match version as usize {
            version if version > MIGRATIONS.len() => Err(StoreError::TooNew(self.path.clone())),
            version => Ok(version),
        }
    }

    fn migrate(&self) -> Result<(), StoreError> {
        // Switching to WAL ignores the busy timeout, so first opens take turns.
        let turn = fs_err::File::create(self.path.with_extension("lock"))?;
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

impl Drop for Store {
    fn drop(&mut self) {
        let log = self.path.with_extension("db-wal");
        if log.metadata().is_ok_and(|log| log.len() > CHECKPOINT_ABOVE_BYTES) {
            let _ = self.db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false);
        }
    }
}
