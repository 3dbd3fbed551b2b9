//! Entries that the store could not take, from harnesses that have no transcript file to read again. Each
//! hand-over waits in a private file, screened and redacted as it would have been stored.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use signet_harness::{Entry, EntryKind, Relation, Transcript, files, text};

use super::capture::{self, Source};
use super::header::Header;
use super::log;
use super::off_record::{Consent, Screen};
use super::tail::Cursor;
use crate::caller::Caller;
use crate::error::StoreError;
use crate::ids::SessionId;
use crate::layout::Layout;
use crate::removals::Removals;
use crate::secrets::Redactor;
use crate::store::Store;

#[derive(Serialize, Deserialize)]
struct Handover {
    session: Header,
    entries: Vec<Entry>,
}

/// Keeps what may be kept of `entries`, which the store refused with `error`.
pub fn add(store: &Store, session: Header, mut entries: Vec<Entry>, error: &StoreError) -> io::Result<()> {
    let layout = &store.layout;
    let mut screen = Screen::open(layout, &session.harness, &session.key)?;
    let transcript = Transcript::Entries(entries.clone());
    screen.sort(&transcript, &|_| Vec::new(), &Cursor::default(), Consent::Given)?;
    screen.filter(&mut entries)?;
    for entry in &mut entries {
        entry.at.get_or_insert(store.clock.now());
    }
    let mut handover = Handover { session, entries };
    let erased = Removals::logged(layout)?.erased;
    if handover.entries.is_empty() || handover.owners().iter().any(|id| erased.contains(&**id)) {
        return Ok(());
    }
    handover.redact(&Redactor::for_storage(layout));

    files::create_ignored_dir(&layout.state_dir())?;
    files::create_private_dir(&folder(layout))?;
    // The number keeps the order whatever the clock says, and the rest keeps two hooks apart.
    let number = paths(layout)?.iter().filter_map(|path| number_of(path)).max().map_or(0, |last| last + 1);
    let name = format!("{number:010}-{}-{}", text::random_hex(4)?, handover.session.id());
    files::write_atomic(&folder(layout).join(name), &serde_json::to_vec(&handover)?)?;
    store.warn(format!("a turn waits to be stored: {error}"));
    Ok(())
}

/// The sessions that have entries waiting, the longest waiting first.
pub fn sessions(layout: &Layout) -> io::Result<Vec<Header>> {
    let mut sessions: Vec<Header> = Vec::new();
    for path in paths(layout)? {
        if !sessions.iter().any(|session| is_of(&path, &session.id())) {
            sessions.extend(files::read_own::<Handover>(&path)?.map(|handover| handover.session));
        }
    }
    Ok(sessions)
}

/// Stores what waits of one session, in order. A file goes only once its entries are in the store.
pub fn flush(store: &Store, caller: &Caller, source: Source) -> Result<(), StoreError> {
    for path in paths_of(&store.layout, &SessionId::of(source.harness, source.key))? {
        if let Some(handover) = files::read_own::<Handover>(&path)? {
            capture::capture_screened(store, caller, source, handover.entries)?;
            remove(&path)?;
        }
    }
    Ok(())
}

pub fn discard(layout: &Layout, session: &SessionId) -> io::Result<()> {
    paths_of(layout, session)?.iter().try_for_each(|path| remove(path))
}

/// Follows an erasure in the store: what waits of erased sessions goes, and the rest is redacted anew.
pub(crate) fn follow_erasure(store: &Store) -> Result<(), StoreError> {
    let database = store.open()?;
    files::remove_drafts(&folder(&store.layout))?;
    for path in paths(&store.layout)? {
        let Some(mut handover) = files::read_own::<Handover>(&path)? else { continue };
        let mut is_erased = false;
        for id in handover.owners() {
            is_erased |= database.was_erased(&id)?;
        }
        if is_erased {
            remove(&path)?;
        } else if handover.redact(&Redactor::for_storage(&store.layout)) {
            files::write_atomic(&path, &serde_json::to_vec(&handover).map_err(io::Error::from)?)?;
        }
    }
    Ok(())
}

pub(crate) fn folder(layout: &Layout) -> PathBuf {
    layout.state_dir().join("queued-turns")
}

impl Handover {
    /// The session, and the one that it serves if it is a subagent. Erasing either erases it.
    fn owners(&self) -> Vec<SessionId> {
        let mut owners = vec![self.session.id()];
        for entry in &self.entries {
            if let EntryKind::Parent { session, relation: Relation::Subagent } = &entry.kind {
                owners.push(SessionId::of(&self.session.harness, session));
            }
        }
        owners
    }

    /// Returns whether that changed anything.
    fn redact(&mut self, redactor: &Redactor) -> bool {
        let mut has_changed = false;
        for text in self.entries.iter_mut().flat_map(|entry| entry.kind.texts_mut()) {
            let cleaned = log::cleaned(redactor, text);
            has_changed |= cleaned != *text;
            *text = cleaned;
        }
        has_changed
    }
}

/// Oldest first.
fn paths(layout: &Layout) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in files::optional(fs_err::read_dir(folder(layout)))?.into_iter().flatten() {
        paths.push(entry?.path());
    }
    paths.retain(|path| !files::is_draft(path));
    paths.sort();
    Ok(paths)
}

fn paths_of(layout: &Layout, session: &SessionId) -> io::Result<Vec<PathBuf>> {
    Ok(paths(layout)?.into_iter().filter(|path| is_of(path, session)).collect())
}

fn is_of(path: &Path, session: &SessionId) -> bool {
    path.to_string_lossy().ends_with(&**session)
}

fn number_of(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.split('-').next()?.parse().ok()
}

fn remove(path: &Path) -> io::Result<()> {
    files::optional(fs_err::remove_file(path)).map(drop)
}
