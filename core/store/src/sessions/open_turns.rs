//! The turns that have begun and not been captured, as one small file a session. A turn that ends in an error
//! or is interrupted fires no hook. The files lie beside the store, so that no lock keeps one from being written.

use std::io;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use signet_harness::files;

use super::header::Header;
use super::progress::Progress;
use super::tail::Tail;
use crate::error::StoreError;
use crate::ids::SessionId;
use crate::layout::Layout;
use crate::store::Store;

/// Where to find the turn. It holds nothing that was said.
#[derive(Debug, Serialize, Deserialize)]
pub struct OpenTurn {
    #[serde(flatten)]
    pub session: Header,
    /// The harness's id for the turn, if it has one.
    pub id: Option<String>,
    pub transcript: PathBuf,
    pub since: Timestamp,
}

impl OpenTurn {
    /// How much of the transcript is yet to be captured. Of an erased session, nothing is.
    pub fn unread_bytes(&self, store: &Store) -> Result<u64, StoreError> {
        let Ok(file) = self.transcript.metadata() else { return Ok(0) };
        let Some(database) = store.existing()? else { return Ok(file.len()) };
        if database.was_erased(&self.session.id())? {
            return Ok(0);
        }
        Ok(Progress::of(&database.db, &self.session.id())?.read.unread_of(file.len()))
    }

    pub fn each_unread_line(&self, store: &Store, mut visit: impl FnMut(&str)) -> Result<(), StoreError> {
        let progress = store.read(|db| Progress::of(db, &self.session.id()))?;
        if let Some(mut tail) = Tail::open(&self.transcript, &progress.read)? {
            while tail.batch(&mut visit)?.is_some() {}
        }
        Ok(())
    }
}

pub fn open(layout: &Layout, turn: &OpenTurn) -> io::Result<()> {
    if !folder(layout).is_dir() {
        files::create_ignored_dir(&layout.state_dir())?;
        files::create_private_dir(&folder(layout))?;
    }
    let _lock = files::lock_own_folder(&folder(layout));
    files::write_own(&folder(layout).join(&*turn.session.id()), turn)
}

/// Closes the turn with this `id`, which had begun `by` then. The session's next one may be open already, and stays so.
pub fn end(layout: &Layout, session: &SessionId, id: Option<&str>, by: Timestamp) -> io::Result<()> {
    let _lock = files::lock_own_folder(&folder(layout));
    let Some(open) = files::read_own::<OpenTurn>(&folder(layout).join(&**session))? else { return Ok(()) };
    let is_another = match (open.id.as_deref(), id) {
        (Some(open), Some(ended)) => open != ended,
        _ => open.since > by,
    };
    if is_another { Ok(()) } else { close(layout, session) }
}

/// Closes whichever turn is open.
pub fn close(layout: &Layout, session: &SessionId) -> io::Result<()> {
    files::optional(fs_err::remove_file(folder(layout).join(&**session))).map(drop)
}

/// For a harness whose hooks no longer run, so that nobody knows what may be kept of its sessions.
pub fn close_all_of(layout: &Layout, harness: &str) -> io::Result<()> {
    all(layout)?
        .iter()
        .filter(|turn| turn.session.harness == harness)
        .try_for_each(|turn| close(layout, &turn.session.id()))
}

/// Newest first. One that is being written is passed over.
pub fn all(layout: &Layout) -> io::Result<Vec<OpenTurn>> {
    let mut turns: Vec<OpenTurn> = Vec::new();
    for entry in files::optional(fs_err::read_dir(folder(layout)))?.into_iter().flatten() {
        turns.extend(files::read_own(&entry?.path())?);
    }
    turns.sort_by_key(|turn| std::cmp::Reverse(turn.since));
    Ok(turns)
}

fn folder(layout: &Layout) -> PathBuf {
    layout.state_dir().join("open-turns")
}
