//! What the store has of a harness's past, for an import that has yet to ask for consent. Nothing here writes.

use std::collections::BTreeSet;
use std::path::Path;

use signet_harness::{Entry, Role};

use super::additions::Marks;
use super::off_record::{Notes, skipped};
use super::progress::Progress;
use super::read;
use super::tail::{Cursor, Tail};
use crate::error::StoreError;
use crate::ids::SessionId;
use crate::layout::Layout;
use crate::removals;
use crate::sql::{self, fingerprint};
use crate::store::Store;

/// It changes whenever something is forgotten or goes off the record.
pub fn privacy_stamp(layout: &Layout) -> String {
    let lengths =
        [removals::path(layout), skipped::path(layout)].map(|file| file.metadata().map_or(0, |it| it.len()));
    format!("{lengths:?}")
}

pub struct Known<'a> {
    store: &'a Store,
    skipped: BTreeSet<i64>,
}

/// What is known of one session.
pub struct KnownSession<'a> {
    harness: &'a str,
    skipped: &'a BTreeSet<i64>,
    marks: Option<Marks<'a>>,
    read: Cursor,
    /// That release passed over some of what the user typed, and all work, and moved on in the file.
    pub is_from_first_release: bool,
}

impl<'a> Known<'a> {
    pub fn new(store: &'a Store) -> Result<Self, StoreError> {
        Ok(Self { store, skipped: skipped::all(&store.layout)? })
    }

    /// Whether the session was erased, or ran in a way of which nothing is kept.
    pub fn bars(&self, harness: &str, key: &str) -> Result<bool, StoreError> {
        let id = SessionId::of(harness, key);
        if Notes::read(&self.store.layout, &id)?.started_off_record() {
            return Ok(true);
        }
        let Some(database) = self.store.existing()? else { return Ok(false) };
        let sql = "SELECT count(*) > 0 AND count(*) = sum(role IN (?, ?)) FROM live_sessions WHERE harness = ? AND session = ?";
        let roles = [Role::Guest.name(), Role::Flush.name(), harness, key];
        Ok(database.was_erased(&id)? || sql::row(&database.db, sql, roles, |row| row.get(0))? == Some(true))
    }

    pub fn session(&'a self, harness: &'a str, key: &str) -> Result<KnownSession<'a>, StoreError> {
        let mut known = KnownSession {
            harness,
            skipped: &self.skipped,
            marks: None,
            read: Cursor::default(),
            is_from_first_release: false,
        };
        if let Some(database) = self.store.existing()?
            && let Some(session) = read::by_id(&database.db, &SessionId::of(harness, key))?
        {
            let progress = Progress::of(&database.db, &session.id)?;
            known.marks = Some(Marks::of(&database.db, &session, &progress));
            known.is_from_first_release = session.recap.folder.is_none() && !progress.read.is_at_start();
            known.read = progress.read;
        }
        Ok(known)
    }
}

impl KnownSession<'_> {
    pub fn is_stored(&self) -> bool {
        self.marks.is_some()
    }

    /// Whether the entry has been captured, or skipped for good.
    pub fn has(&self, entry: &Entry) -> Result<bool, StoreError> {
        for key in entry.key.iter().chain(&entry.former_key) {
            let is_captured = self.marks.as_ref().map_or(Ok(false), |marks| marks.has(key))?;
            if is_captured || self.skipped.contains(&fingerprint([self.harness, key])) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Before this place in its plain file, nothing is new.
    pub fn offset_in(&self, transcript: &Path) -> Result<u64, StoreError> {
        if self.is_from_first_release {
            return Ok(0);
        }
        Ok(Tail::open(transcript, &self.read)?.map_or(0, |tail| tail.offset()))
    }
}
