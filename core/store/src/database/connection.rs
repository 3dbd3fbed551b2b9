//! An open store, and its transactions.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior};
use signet_harness::files;

use super::{locks, schema};
use crate::error::StoreError;
use crate::layout::{Layout, generated_part};

/// A checkpoint costs more than a whole hook, and a long log slows every open.
const CHECKPOINT_ABOVE_BYTES: u64 = 256 << 10;
/// Signet's own readers are done in milliseconds. One that takes longer may take hours.
const WAIT_FOR_READERS: Duration = Duration::from_secs(3);

pub struct Database {
    pub(crate) db: Connection,
    path: PathBuf,
    timeout: Duration,
    /// Declared after `db`, so that it is released after that has closed.
    in_use: Option<File>,
}

impl Database {
    /// Creates the store if there has never been one. Where there has, a new one would hide the loss, and
    /// overwrite the files that it can be rebuilt from.
    pub(crate) fn open(layout: &Layout, timeout: Duration, now: Timestamp) -> Result<Self, StoreError> {
        let in_use = locks::share(layout, timeout)?;
        let path = layout.store_file();
        // SQLite would delete the log of an empty file, and the log may be all that is left.
        if is_empty(&path) {
            let _change = locks::change(layout, timeout)?;
            if is_empty(&path) && has_existed(layout) {
                return Err(StoreError::Vanished(path));
            }
            // SQLite gives its journals the mode of the main file.
            files::open_private(&path)?;
        }
        let db = match connect(&path, timeout) {
            Err(error) if error.is_unwritable_disk() => connect_without_writing(&path).map_err(|_| error)?,
            connected => connected?,
        };
        let mut database = Self { db, path, timeout, in_use };
        if database.format()? < schema::LATEST {
            database.migrate(layout, now)?;
        }
        if database.in_use.is_none() && files::open_private(&locks::use_file(layout)).is_ok() {
            database.in_use = locks::share(layout, timeout)?;
        }
        Ok(database)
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

    /// Like [`Database::write`], but it waits for the disk, so that not even a power cut undoes it.
    pub(crate) fn write_durably<T, E: From<StoreError>>(
        &self,
        work: impl FnOnce(&Transaction) -> Result<T, E>,
    ) -> Result<T, E> {
        self.db.execute_batch("PRAGMA synchronous = FULL").map_err(StoreError::from)?;
        let result = self.write(work);
        self.db.execute_batch("PRAGMA synchronous = NORMAL").map_err(StoreError::from)?;
        result
    }

    /// Runs `work` on one state of the store, whatever others write meanwhile.
    pub(crate) fn read<T, E: From<StoreError>>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, E>,
    ) -> Result<T, E> {
        let snapshot = self.db.unchecked_transaction().map_err(StoreError::from)?;
        work(&snapshot)
    }

    /// Empties the write-ahead log, until which erased text lingers in it or in the main file. If a reader
    /// prevents that, this returns false, and each later process tries again as it closes the store.
    pub(crate) fn empty_log(&self) -> Result<bool, StoreError> {
        self.empty_log_within(self.timeout.min(WAIT_FOR_READERS))
    }

    /// The same, for a hook, which cannot wait.
    pub(crate) fn empty_log_if_free(&self) -> Result<bool, StoreError> {
        self.empty_log_within(Duration::ZERO)
    }

    /// Whether the user erased the memory or the session with this id.
    pub fn was_erased(&self, id: &str) -> Result<bool, StoreError> {
        Ok(self.db.prepare_cached("SELECT 1 FROM erased WHERE id = ?")?.exists([id])?)
    }

    /// What is wrong with the file, if anything. It reads all of it.
    pub fn damage(&self) -> Result<Option<String>, StoreError> {
        damage_in(&self.db)
    }

    fn empty_log_within(&self, time: Duration) -> Result<bool, StoreError> {
        self.db.busy_timeout(time)?;
        let is_blocked =
            self.db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
        self.db.busy_timeout(self.timeout)?;
        if is_blocked? {
            files::open_private(&self.erasure_reminder())?;
            return Ok(false);
        }
        files::optional(fs_err::remove_file(self.erasure_reminder()))?;
        Ok(true)
    }

    fn erasure_reminder(&self) -> PathBuf {
        self.path.with_file_name("erasure.pending")
    }

    fn format(&self) -> Result<u32, StoreError> {
        match schema::format_of(&self.db)? {
            format if format > schema::LATEST => Err(StoreError::TooNew(self.path.clone())),
            format => Ok(format),
        }
    }

    fn migrate(&self, layout: &Layout, now: Timestamp) -> Result<(), StoreError> {
        // Switching to WAL ignores the busy timeout, so first opens take turns.
        let _change = locks::change(layout, self.timeout)?;
        if self.format()? == 0 && has_existed(layout) {
            return Err(StoreError::Vanished(self.path.clone()));
        }
        self.db.pragma_update(None, "journal_mode", "WAL")?;
        self.write_durably(|db| Ok(schema::upgrade(db, now)?))
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        if self.erasure_reminder().exists() {
            let _ = self.empty_log_if_free();
        }
        // Closing then removes the log, so a command that only read leaves no new file.
        if log_of(&self.path).metadata().is_ok_and(|log| log.len() == 0 || log.len() > CHECKPOINT_ABOVE_BYTES)
        {
            let _ = self.db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false);
        }
    }
}

pub(crate) fn damage_in(db: &Connection) -> Result<Option<String>, StoreError> {
    let verdict: String = db.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        return Ok(Some(verdict.lines().last().unwrap_or_default().into()));
    }
    // SQLite has no checksums, so it overlooks a blank page at the end of a long row.
    let sql = "SELECT 1 FROM memories WHERE NOT json_valid(history)
                   UNION ALL SELECT 1 FROM turns WHERE substr(CAST(text AS BLOB), -16) = zeroblob(16)";
    if db.prepare(sql)?.exists([])? {
        return Ok(Some("the end of a long text is blank".into()));
    }
    Ok(None)
}

/// Whether the workspace shows that it has had a store.
pub(crate) fn has_existed(layout: &Layout) -> bool {
    let memory_file = || files::read_text(&layout.memory_file()).ok().flatten().unwrap_or_default();
    locks::use_file(layout).exists()
        || layout.snapshot_file().exists()
        || generated_part(&memory_file()).is_some_and(|items| !items.is_empty())
}

/// The write-ahead log of a database.
pub fn log_of(database: &Path) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

fn is_empty(path: &Path) -> bool {
    match files::optional(path.metadata()) {
        Ok(Some(file)) => file.len() == 0,
        Ok(None) => true,
        Err(_) => false,
    }
}

fn connect(path: &Path, timeout: Duration) -> Result<Connection, StoreError> {
    let db = Connection::open(path)?;
    db.busy_timeout(timeout)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    // Otherwise SQLite plans a statement again whenever it is given values, which is a fifth of a hook's work.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    db.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")?;
    // On macOS a plain sync leaves the data in the drive's cache, and a power cut during a checkpoint can damage the file.
    if cfg!(target_os = "macos") {
        db.execute_batch("PRAGMA checkpoint_fullfsync = ON; PRAGMA fullfsync = ON")?;
    }
    db.set_prepared_statement_cache_capacity(64);
    schema::format_of(&db)?;
    Ok(db)
}

/// Another program's database, read without changing or adding a file. That program may be writing to it.
pub fn connect_to_foreign(path: &Path) -> rusqlite::Result<Connection> {
    let mut log_index = path.as_os_str().to_owned();
    log_index.push("-shm");
    if Path::new(&log_index).exists() && log_of(path).exists() {
        open_read_only(path, "readonly_shm=1")
    } else {
        connect_without_writing(path)
    }
}

/// Even a reader makes the log and the log's index. Where there is no room or right to, nobody can be
/// writing either, so it is safe to read with no lock.
pub(crate) fn connect_without_writing(path: &Path) -> rusqlite::Result<Connection> {
    let option = if is_empty(&log_of(path)) {
        "immutable=1"
    } else if cfg!(windows) {
        "vfs=win32-none"
    } else {
        "vfs=unix-none"
    };
    let db = open_read_only(path, option)?;
    // In this mode the log's index is kept in memory.
    db.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    schema::format_of(&db)?;
    Ok(db)
}

fn open_read_only(path: &Path, option: &str) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let escaped = path.to_string_lossy().replace('%', "%25").replace('?', "%3F").replace('#', "%23");
    let db = Connection::open_with_flags(format!("file:{escaped}?{option}"), flags)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    Ok(db)
}
