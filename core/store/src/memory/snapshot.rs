//! A daily copy of the memories, which a repair draws on. Its first line is the time at which it was taken,
//! and the others are those of an export.

use std::io::{self, BufRead, BufReader, Write};

use jiff::{SignedDuration, Timestamp};
use signet_harness::files;

use super::{Memory, transfer};
use crate::error::StoreError;
use crate::layout::Layout;
use crate::project::Repository;
use crate::store::Store;

const INTERVAL: SignedDuration = SignedDuration::from_hours(24);

/// A store that cannot be read leaves the last snapshot as it is.
pub fn take_if_due(store: &Store) -> Result<(), StoreError> {
    let now = store.clock.now();
    let is_recent = |taken: Timestamp| now.duration_since(taken).abs() < INTERVAL;
    if taken_at(&store.layout).is_some_and(is_recent) || store.existing()?.is_none() {
        return Ok(());
    }
    take(store)
}

/// Replaces the snapshot if there is one, so that what has left the store leaves it too.
pub(crate) fn retake(store: &Store) -> Result<(), StoreError> {
    // The first one may be in the making, from the store as it was.
    drop(lock(&store.layout)?);
    if store.layout.snapshot_file().exists() { take(store) } else { Ok(()) }
}

/// Each memory, with what its project's repository is known by.
pub(crate) fn read(layout: &Layout) -> io::Result<Vec<(Memory, Repository)>> {
    let mut memories = Vec::new();
    for transfer::Exported { mut memory, project_identity } in files::read_lines(&layout.snapshot_file())? {
        let identity = project_identity.unwrap_or_default();
        if let (Some(project), Some(id)) = (&mut memory.project, identity.id) {
            project.id = id;
        }
        memories.push((memory, identity.repository));
    }
    Ok(memories)
}

/// The snapshot without its first line, if there is one.
pub(crate) fn as_export(layout: &Layout) -> io::Result<Option<Vec<u8>>> {
    let Some(mut bytes) = files::optional(fs_err::read(layout.snapshot_file()))? else { return Ok(None) };
    let heading = memchr::memchr(b'\n', &bytes).map_or(0, |end| end + 1);
    Ok(Some(bytes.split_off(heading)))
}

fn take(store: &Store) -> Result<(), StoreError> {
    let _lock = lock(&store.layout)?;
    let mut lines = Vec::new();
    writeln!(lines, "{}", store.clock.now())?;
    let heading = lines.len();
    transfer::export(store, None, None, &mut lines)?;
    let path = store.layout.snapshot_file();
    if lines.len() == heading {
        // An empty one would put off the first useful one by a day.
        return Ok(files::optional(fs_err::remove_file(path)).map(drop)?);
    }
    Ok(files::write_atomic(&path, &lines)?)
}

fn taken_at(layout: &Layout) -> Option<Timestamp> {
    let file = fs_err::File::open(layout.snapshot_file()).ok()?;
    BufReader::new(file).lines().next()?.ok()?.parse().ok()
}

fn lock(layout: &Layout) -> io::Result<fs_err::File> {
    let lock = files::open_private(&layout.state_dir().join("snapshot.lock"))?;
    lock.file().lock()?;
    Ok(lock)
}
