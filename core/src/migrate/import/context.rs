//! What the steps of one import share: their surroundings, their count and their errors.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::{fmt, io};

use signet_harness::hint::Hint;
use signet_store::imported::Ledger;
use signet_store::memory::MemoryError;
use signet_store::{Project, StoreError};

use crate::signet::Signet;

/// Rows for each transaction, which bounds both memory and how long hooks wait for the lock.
pub(super) const BATCH: usize = 2_000;

#[derive(Debug)]
pub struct Tally {
    what: &'static str,
    pub(super) taken: usize,
    pub(super) skipped: BTreeMap<&'static str, usize>,
}

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("the old store cannot be read: {0}")]
    Old(#[from] rusqlite::Error),
    #[error(transparent)]
    Memory(#[from] MemoryError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Hint for ImportError {
    fn hint(&self) -> Option<String> {
        Some("the old files are unchanged; mend that, and `signet install` takes what is left".into())
    }
}

/// What the steps of one import share.
pub(super) struct Import<'a> {
    pub(super) signet: &'a Signet,
    pub(super) ledger: Ledger<'a>,
    /// Count what would be taken, and write nothing.
    pub(super) dry_run: bool,
    /// Told of each row that has been looked at.
    pub(super) advance: &'a dyn Fn(),
    pub(super) projects: RefCell<HashMap<String, Project>>,
}

impl Import<'_> {
    /// The old Signet kept the raw folder of a session.
    pub(super) fn project_of(&self, folder: String) -> Project {
        let Signet { host, .. } = self.signet;
        let projects =
            if self.dry_run { self.signet.projects().without_saving() } else { self.signet.projects() };
        let find = |folder: &String| projects.project_in(&host.resolve(folder, &host.home));
        self.projects.borrow_mut().entry(folder).or_insert_with_key(find).clone()
    }
}

impl Tally {
    pub(super) fn of(what: &'static str) -> Self {
        Self { what, taken: 0, skipped: BTreeMap::new() }
    }

    pub(super) fn skip(&mut self, why: &'static str, count: usize) {
        if count > 0 {
            *self.skipped.entry(why).or_default() += count;
        }
    }

    /// `taken` of `offered` were new.
    pub(super) fn add(&mut self, offered: usize, taken: usize) {
        self.taken += taken;
        self.skip("here already", offered - taken);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let skipped: Vec<_> = self.skipped.iter().map(|(why, count)| format!("{count} {why}")).collect();
        write!(f, "{}: {} taken", self.what, self.taken)?;
        if skipped.is_empty() { Ok(()) } else { write!(f, "; skipped {}", skipped.join(", ")) }
    }
}
