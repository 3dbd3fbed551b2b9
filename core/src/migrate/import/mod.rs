//! Taking the old Signet's memories, graph, sessions and secrets into our store. Every step can be
//! repeated, so a run that is killed is finished by the next.

mod graph;
pub(super) mod layout;
mod ledger;
mod memories;
mod old_store;
mod old_vault;
mod secrets;
mod sessions;
mod transcripts;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::{fmt, io};

use layout::Layout;
use ledger::Ledger;
use old_store::OldStore;

use crate::memory::{MemoryError, digest};
use crate::store::StoreError;
use crate::workspace::Project;
use crate::{Hint, Signet, files};

/// Rows for each transaction, which bounds both memory and how long hooks wait for the lock.
const BATCH: usize = 2_000;

#[derive(Debug, Default)]
pub struct Imported {
    /// Memories, graph facts, sessions and secrets: those of which there were any.
    pub tallies: Vec<Tally>,
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub struct Tally {
    what: &'static str,
    taken: usize,
    skipped: BTreeMap<&'static str, usize>,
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
struct Import<'a> {
    signet: &'a Signet,
    ledger: Ledger<'a>,
    /// Count what would be taken, and write nothing.
    dry_run: bool,
    /// Told of each row that has been looked at.
    advance: &'a dyn Fn(),
    projects: RefCell<HashMap<String, String>>,
}

/// Takes what is new. `progress` is told the rows done and the rows in all.
pub fn import(signet: &Signet, dry_run: bool, progress: &dyn Fn(u64, u64)) -> Result<Imported, ImportError> {
    let layout = Layout::of(&signet.workspace)?;
    let pending = unimported_state(signet, &layout)?;
    let old = pending.as_ref().map(|_| OldStore::open(&layout.database)).transpose()?;
    let counted = [
        "memories",
        "entities",
        "entity_attributes",
        "entity_dependencies",
        "relations",
        "session_summaries",
    ];
    let total = old.iter().flat_map(|old| counted.map(|table| old.count(table))).sum::<Result<u64, _>>()?;
    let done = std::cell::Cell::new(0);
    let advance = || progress(done.replace(done.get() + 1).min(total), total);
    let import = Import {
        signet,
        ledger: Ledger::new(signet, dry_run),
        dry_run,
        advance: &advance,
        projects: RefCell::default(),
    };

    let mut imported = Imported::default();
    // Secrets come first, so that they are redacted from all the rest.
    let secrets = secrets::take(&import, &layout.secrets, &mut imported.warnings)?;
    if let Some((old, state)) = old.zip(pending) {
        let sessions = sessions::take(&import, &old, &layout.transcripts)?;
        imported.tallies = vec![memories::take(&import, &old)?, graph::take(&import, &old)?, sessions];
        if !dry_run {
            digest::regenerate(signet)?;
        }
        // Sessions that were held back are for the next install.
        if !signet.config().capture.in_doubt {
            import.ledger.note(&[(ledger::STATE.into(), state)])?;
        }
    }
    imported.tallies.push(secrets);
    imported.tallies.retain(|tally| tally.taken > 0 || !tally.skipped.is_empty());
    Ok(imported)
}

/// The old database, if it has changed since the last import.
pub fn unimported(signet: &Signet) -> Result<Option<PathBuf>, ImportError> {
    let layout = Layout::of(&signet.workspace)?;
    Ok(unimported_state(signet, &layout)?.map(|_| layout.database))
}

fn unimported_state(signet: &Signet, layout: &Layout) -> Result<Option<String>, ImportError> {
    if !layout.database.is_file() || files::same(&layout.database, &signet.workspace.store_file()) {
        return Ok(None);
    }
    let stamp = |path: &Path| path.metadata().ok().map(|file| (file.len(), file.modified().ok()));
    let state = format!("{:?}", [stamp(&layout.database), stamp(&crate::store::log_of(&layout.database))]);
    Ok((Ledger::new(signet, true).get(ledger::STATE)?.as_ref() != Some(&state)).then_some(state))
}

impl Import<'_> {
    /// The old Signet kept the raw folder of a session.
    fn project_of(&self, folder: String) -> String {
        let key =
            |folder: &String| Project::of(&self.signet.host.resolve(folder, &self.signet.host.home)).key();
        self.projects.borrow_mut().entry(folder).or_insert_with_key(key).clone()
    }
}

impl Tally {
    fn of(what: &'static str) -> Self {
        Self { what, taken: 0, skipped: BTreeMap::new() }
    }

    fn skip(&mut self, why: &'static str, count: usize) {
        if count > 0 {
            *self.skipped.entry(why).or_default() += count;
        }
    }

    /// `taken` of `offered` were new.
    fn add(&mut self, offered: usize, taken: usize) {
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
