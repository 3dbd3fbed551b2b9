//! Putting a new database in the place of the store, which is kept.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use serde::Serialize;
use signet_harness::files;

use super::copies::{self, Copies};
use super::draft::Draft;
use super::error::RecoveryError;
use crate::database::locks::Exclusive;
use crate::database::{self, log_of};
use crate::error::StoreError;
use crate::memory::{self, MemoryError, Writer, snapshot};
use crate::removals::Removals;
use crate::secrets::Redactor;
use crate::sessions::{self, Session};
use crate::shelf::View;
use crate::store::Store;

/// What a store holds.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Contents {
    pub memories: u32,
    pub sessions: u32,
    pub turns: u32,
}

impl Contents {
    pub(super) fn of(db: &Connection) -> Result<Self, StoreError> {
        let sql = "SELECT coalesce(sum(memories), 0), (SELECT count(*) FROM sessions), coalesce(sum(turns), 0) FROM shelves";
        let (memories, sessions, turns) = db.query_row(sql, [], |row| row.try_into())?;
        Ok(Self { memories, sessions, turns })
    }
}

#[derive(Debug, Serialize)]
pub struct Replaced {
    #[serde(flatten)]
    pub contents: Contents,
    /// The memories and sessions that were taken out again, having been forgotten or erased since.
    pub removed_again: u32,
    /// Where the store that was there is now.
    pub kept: Option<PathBuf>,
    pub copies: Copies,
}

/// A database in the making, beside the store.
pub(super) struct Replacement {
    pub db: Connection,
    draft: Draft,
    removed_again: u32,
    erased_sessions: Vec<Session>,
}

impl Replacement {
    /// An empty database, or a copy of `source` with its log.
    pub fn new(store: &Store, source: Option<&Path>) -> Result<Self, RecoveryError> {
        files::create_ignored_dir(&store.layout.state_dir())?;
        files::create_private_dir(&store.layout.replaced_dir())?;
        let draft = Draft::new(&store.layout.replaced_dir(), "unfinished-")?;
        let path = draft.database();
        let mut file = files::open_private(&path)?;
        if let Some(source) = source {
            io::copy(&mut fs_err::File::open(source)?, &mut file)?;
            if let Some(mut log) = files::optional(fs_err::File::open(log_of(source)))? {
                io::copy(&mut log, &mut files::open_private(&log_of(&path))?)?;
            }
        }
        drop(file);
        let db = Connection::open(path)?;
        db.execute_batch("PRAGMA secure_delete = ON")?;
        Ok(Self { db, draft, removed_again: 0, erased_sessions: Vec::new() })
    }

    /// Forgets and erases again what the user has forgotten and erased.
    pub fn reapply(&mut self, store: &Store, removals: &Removals) -> Result<(), RecoveryError> {
        let (db, redactor) = (self.db.transaction()?, Redactor::for_storage(&store.layout));
        let mut writer = Writer::new(&db, &redactor, store.clock.now());
        for id in &removals.erased {
            match writer.erase(&View::everything(), &id.as_str().into()) {
                Ok(_) => self.removed_again += 1,
                Err(MemoryError::NotFound(_)) => {
                    self.erased_sessions.extend(sessions::erase_rows(&db, &id.as_str().into())?)
                }
                Err(error) => return Err(error.into()),
            }
        }
        for (id, at) in &removals.forgotten {
            if !removals.lacks_replacement(&db, id)? {
                self.removed_again += u32::from(writer.forget_as_of(id, *at)?);
            }
        }
        self.removed_again += self.erased_sessions.len() as u32;
        writer.index()?;
        Ok(db.commit()?)
    }

    /// Makes this the store. The old one is kept under a name that ends in `label`.
    pub fn install(self, store: &Store, lock: Exclusive, label: &str) -> Result<Replaced, RecoveryError> {
        let contents = Contents::of(&self.db)?;
        let kept = unused_name(store, label);
        let ahead = sessions::unstored::transcripts_ahead(store, &self.db)?;
        let copies = copies::save(store, &copies_of(&kept), &ahead)?;

        self.db.pragma_update(None, "journal_mode", "WAL")?;
        // Closing empties the log into the main file.
        self.db.close().map_err(|(_, error)| error)?;
        let (new, current) = (self.draft.database(), store.layout.store_file());
        files::open_private(&new)?.sync_all()?;

        // The main file goes first. If this is killed, the store has then vanished, which is noticed.
        let had_file = files::optional(fs_err::rename(&current, &kept))?.is_some();
        let had_log = files::optional(fs_err::rename(log_of(&current), log_of(&kept)))?.is_some();
        files::optional(fs_err::remove_file(current.with_extension("db-shm")))?;
        fs_err::rename(new, &current)?;
        if let Ok(folder) = std::fs::File::open(store.layout.state_dir()) {
            folder.sync_all()?;
        }
        drop(lock);

        sessions::remove_files(store, &self.erased_sessions)?;
        memory::file::regenerate(store)?;
        store.derived(snapshot::retake(store))?;
        sessions::unstored::rewrite(store, &ahead)?;
        sessions::rebuild::missing_files(store)?;
        let kept = match (had_file, had_log) {
            (true, _) => Some(kept),
            (false, true) => Some(database::log_of(&kept)),
            (false, false) => None,
        };
        Ok(Replaced { contents, removed_again: self.removed_again, kept, copies })
    }
}

/// The folder for the files that went with a kept store.
fn copies_of(kept: &Path) -> PathBuf {
    kept.with_extension("")
}

fn unused_name(store: &Store, label: &str) -> PathBuf {
    let time = store.clock.now().strftime("%Y%m%dT%H%M%SZ").to_string();
    let named = |number: u32| store.layout.replaced_dir().join(format!("{time}-{number:02}-{label}.db"));
    let is_free = |path: &PathBuf| !path.exists() && !log_of(path).exists() && !copies_of(path).exists();
    (1..).map(named).find(is_free).unwrap_or_default()
}
