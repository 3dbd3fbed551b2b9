//! A daily copy of the memories, which a repair draws on. Its first line is the time at which it was taken,
//! and the others are those of an export.

use std::io::{self, BufRead, BufReader, Write};

use jiff::{SignedDuration, Timestamp};

use super::{Memory, transfer};
use crate::store::StoreError;
use crate::workspace::Workspace;
use crate::{Signet, files};

const INTERVAL: SignedDuration = SignedDuration::from_hours(24);

/// A store that cannot be read leaves the last snapshot as it is.
pub fn take_if_due(signet: &Signet) -> Result<(), StoreError> {
    let now = signet.host.now.timestamp();
    let is_recent = |taken: Timestamp| now.duration_since(taken).abs() < INTERVAL;
    if taken_at(&signet.workspace).is_some_and(is_recent) || signet.existing_store()?.is_none() {
        return Ok(());
    }
    take(signet)
}

/// Replaces the snapshot if there is one, so that what has left the store leaves it too.
pub(crate) fn retake(signet: &Signet) -> Result<(), StoreError> {
    // The first one may be in the making, from the store as it was.
    drop(lock(&signet.workspace)?);
    if signet.workspace.snapshot_file().exists() { take(signet) } else { Ok(()) }
}

pub(crate) fn read(workspace: &Workspace) -> io::Result<Vec<Memory>> {
    files::read_lines(&workspace.snapshot_file())
}

fn take(signet: &Signet) -> Result<(), StoreError> {
    let _lock = lock(&signet.workspace)?;
    let mut lines = Vec::new();
    writeln!(lines, "{}", signet.host.now.timestamp())?;
    let heading = lines.len();
    transfer::export(signet, None, None, &mut lines)?;
    let path = signet.workspace.snapshot_file();
    if lines.len() == heading {
        // An empty one would put off the first useful one by a day.
        return Ok(files::optional(fs_err::remove_file(path)).map(drop)?);
    }
    Ok(files::write_atomic(&path, &lines)?)
}

fn taken_at(workspace: &Workspace) -> Option<Timestamp> {
    let file = fs_err::File::open(workspace.snapshot_file()).ok()?;
    BufReader::new(file).lines().next()?.ok()?.parse().ok()
}

fn lock(workspace: &Workspace) -> io::Result<fs_err::File> {
    let lock = files::open_private(&workspace.state_dir().join("snapshot.lock"))?;
    lock.file().lock()?;
    Ok(lock)
}
