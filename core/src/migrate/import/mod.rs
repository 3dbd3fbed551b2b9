//! Taking the old Signet's memories, graph, sessions and secrets into our store. Every step can be
//! repeated, so a run that is killed is finished by the next.

mod context;
mod graph;
pub(super) mod layout;
mod memories;
mod old_store;
mod old_vault;
mod secrets;
mod sessions;
mod transcripts;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use context::Import;
pub use context::{ImportError, Tally};
use layout::OldLayout;
use old_store::OldStore;
use signet_harness::files;
use signet_store::imported::{self, Ledger};
use signet_store::{database, memory};

use crate::signet::Signet;

#[derive(Debug, Default)]
pub struct Imported {
    /// Memories, graph facts, sessions and secrets: those of which there were any.
    pub tallies: Vec<Tally>,
    pub warnings: Vec<String>,
}

/// Takes what is new. `progress` is told the rows done and the rows in all.
pub fn import(signet: &Signet, dry_run: bool, progress: &dyn Fn(u64, u64)) -> Result<Imported, ImportError> {
    let layout = OldLayout::of(&signet.workspace)?;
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
        ledger: if dry_run { Ledger::read_only(&signet.store) } else { Ledger::new(&signet.store) },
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
            memory::file::regenerate(&signet.store)?;
        }
        // Sessions that were held back are for the next install.
        if !signet.config().capture.in_doubt {
            import.ledger.note(&[(imported::STATE.into(), state)])?;
        }
    }
    imported.tallies.push(secrets);
    imported.tallies.retain(|tally| tally.taken > 0 || !tally.skipped.is_empty());
    Ok(imported)
}

/// The old database, if it has changed since the last import.
pub fn unimported(signet: &Signet) -> Result<Option<PathBuf>, ImportError> {
    let layout = OldLayout::of(&signet.workspace)?;
    Ok(unimported_state(signet, &layout)?.map(|_| layout.database))
}

fn unimported_state(signet: &Signet, layout: &OldLayout) -> Result<Option<String>, ImportError> {
    if !layout.database.is_file() || files::same(&layout.database, &signet.workspace.layout.store_file()) {
        return Ok(None);
    }
    let stamp = |path: &Path| path.metadata().ok().map(|file| (file.len(), file.modified().ok()));
    let state = format!("{:?}", [stamp(&layout.database), stamp(&database::log_of(&layout.database))]);
    let last_imported = Ledger::read_only(&signet.store).get(imported::STATE)?;
    Ok(if last_imported.as_ref() == Some(&state) { None } else { Some(state) })
}
