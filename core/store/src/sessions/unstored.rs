//! The files under `sessions/` that hold more than the store does, as after a restore or a repair.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use signet_harness::files;

use super::log::Log;
use super::markdown::{self, SUMMARY, TRANSCRIPT};
use super::progress::Written;
use super::read;
use crate::error::StoreError;
use crate::ids::SessionId;
use crate::store::Store;

/// A transcript with turns that the store lacks, which the session's next capture would write over.
pub(crate) struct Ahead {
    pub path: PathBuf,
    id: SessionId,
}

/// `db` is about to become the store.
pub(crate) fn transcripts_ahead(store: &Store, db: &Connection) -> Result<Vec<Ahead>, StoreError> {
    let mut ahead = Vec::new();
    for path in all_files(store)? {
        if let Some(id) = markdown::id_in_name(&path, TRANSCRIPT)
            && !is_stored(store, db, &id, &path)?
        {
            ahead.push(Ahead { path, id });
        }
    }
    Ok(ahead)
}

/// Makes the transcripts follow the store again, once they have been saved. Those of sessions that the store
/// does not know stay as they are.
pub(crate) fn rewrite(store: &Store, transcripts: &[Ahead]) -> Result<(), StoreError> {
    let database = store.open()?;
    for Ahead { id, .. } in transcripts {
        let Some(session) = read::by_id(&database.db, id)? else { continue };
        database.write(|db| {
            let mut log = Log::open(db, &session)?;
            log.progress.written = Written::default();
            log.close(store)
        })?;
    }
    Ok(())
}

/// The summaries and transcripts that no stored session writes to, and so no change to the store reaches.
pub(crate) fn left_behind(store: &Store) -> Result<Vec<PathBuf>, StoreError> {
    let mut paths = all_files(store)?;
    for session in store.read(|db| read::such_that(db, "TRUE", []))? {
        for ending in [SUMMARY, TRANSCRIPT] {
            paths.remove(&markdown::path(store, &session, ending));
        }
    }
    Ok(paths.into_iter().collect())
}

/// Whether `path` is named like a session's summary or transcript.
pub(crate) fn is_session_file(path: &Path) -> bool {
    [SUMMARY, TRANSCRIPT].iter().any(|ending| markdown::id_in_name(path, ending).is_some())
}

fn is_stored(store: &Store, db: &Connection, id: &SessionId, path: &Path) -> Result<bool, StoreError> {
    let Some(session) = read::by_id(db, id)? else { return Ok(false) };
    let turns = read::turns_from(db, &session, 0, u32::MAX)?;
    let stored: BTreeMap<_, _> =
        turns.iter().map(|turn| (turn.number, markdown::quoted(&turn.text))).collect();
    let in_file = markdown::turns_in(store, path)?;
    Ok(in_file.iter().all(|turn| stored.get(&turn.number) == Some(&markdown::quoted(&turn.text))))
}

fn all_files(store: &Store) -> io::Result<BTreeSet<PathBuf>> {
    let mut paths = BTreeSet::new();
    for folder in files::optional(fs_err::read_dir(store.layout.sessions_dir()))?.into_iter().flatten() {
        let folder = folder?.path();
        // Not every system reports a file as "not a directory".
        if folder.is_file() {
            continue;
        }
        for entry in files::optional(fs_err::read_dir(folder))?.into_iter().flatten() {
            let path = entry?.path();
            if is_session_file(&path) && path.is_file() {
                paths.insert(path);
            }
        }
    }
    Ok(paths)
}
