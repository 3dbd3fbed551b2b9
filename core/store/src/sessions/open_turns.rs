//! The turns that have begun and not been captured, as one small file a session. A turn that ends in an error
//! or is interrupted fires no hook. The files lie beside the store, so that no lock keeps one from being written.

use std::io::{self, Write};
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use signet_harness::files;

use super::erase::erase_rows;
use super::progress::Progress;
use super::read;
use super::tail::Tail;
use crate::error::StoreError;
use crate::ids::{ProjectId, SessionId};
use crate::layout::Layout;
use crate::store::Store;

/// Where to find the turn. It holds nothing that was said.
#[derive(Debug, Serialize, Deserialize)]
pub struct OpenTurn {
    pub harness: String,
    /// The harness's id for the session.
    pub key: String,
    pub transcript: PathBuf,
    pub cwd: PathBuf,
    pub project: ProjectId,
    pub agent: Option<String>,
    pub since: Timestamp,
}

impl OpenTurn {
    pub fn session(&self) -> SessionId {
        SessionId::of(&self.harness, &self.key)
    }

    /// How much of the transcript is yet to be captured. Of an erased session, nothing is.
    pub fn unread_bytes(&self, store: &Store) -> Result<u64, StoreError> {
        let Ok(file) = self.transcript.metadata() else { return Ok(0) };
        let Some(database) = store.existing()? else { return Ok(file.len()) };
        if database.was_erased(&self.session())? {
            return Ok(0);
        }
        Ok(Progress::of(&database.db, &self.session())?.read.unread_of(file.len()))
    }

    pub fn each_unread_line(&self, store: &Store, mut visit: impl FnMut(&str)) -> Result<(), StoreError> {
        let progress = store.read(|db| Progress::of(db, &self.session()))?;
        if let Some(mut tail) = Tail::open(&self.transcript, &progress.read)? {
            while tail.batch(&mut visit)?.is_some() {}
        }
        Ok(())
    }

    /// Sees to it that a session which is not in the store yet never will be.
    pub fn erase(&self, store: &Store) -> Result<(), StoreError> {
        let (database, id) = (store.open()?, self.session());
        if read::by_id(&database.db, &id)?.is_none() {
            database.write_durably(|db| erase_rows(db, &id))?;
        }
        Ok(close(&store.layout, &id)?)
    }
}

pub fn open(layout: &Layout, turn: &OpenTurn) -> io::Result<()> {
    if !folder(layout).is_dir() {
        files::create_ignored_dir(&layout.state_dir())?;
        files::create_private_dir(&folder(layout))?;
    }
    let (mut file, json) =
        (files::open_private(&folder(layout).join(&*turn.session()))?, serde_json::to_vec(turn)?);
    file.write_all(&json)?;
    file.set_len(json.len() as u64)
}

pub fn close(layout: &Layout, session: &SessionId) -> io::Result<()> {
    files::optional(fs_err::remove_file(folder(layout).join(&**session))).map(drop)
}

/// For a harness whose hooks no longer run, so that nobody knows what may be kept of its sessions.
pub fn close_all_of(layout: &Layout, harness: &str) -> io::Result<()> {
    all(layout)?
        .iter()
        .filter(|turn| turn.harness == harness)
        .try_for_each(|turn| close(layout, &turn.session()))
}

/// Newest first. One that is being written is passed over.
pub fn all(layout: &Layout) -> io::Result<Vec<OpenTurn>> {
    let mut turns: Vec<OpenTurn> = Vec::new();
    for entry in files::optional(fs_err::read_dir(folder(layout)))?.into_iter().flatten() {
        let json = files::optional(fs_err::read(entry?.path()))?.unwrap_or_default();
        turns.extend(serde_json::from_slice(&json).ok());
    }
    turns.sort_by_key(|turn| std::cmp::Reverse(turn.since));
    Ok(turns)
}

fn folder(layout: &Layout) -> PathBuf {
    layout.state_dir().join("open-turns")
}
