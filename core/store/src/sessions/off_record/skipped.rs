//! The entries that were skipped, by fingerprint. All sessions share one file, since a fork repeats another
//! session's entries and does not always say whose.

use std::collections::BTreeSet;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use signet_harness::files;

use crate::layout::Layout;
use crate::sql::fingerprint;

pub(super) const NAME: &str = "skipped";
const WIDTH: usize = size_of::<i64>();

/// Stands for a file that was edited off the record. Only its end counts, since links give a file several paths.
pub(super) fn of_file(file: &Path) -> i64 {
    let end: Vec<_> = file.iter().rev().take(3).map(|part| part.to_string_lossy()).collect();
    fingerprint(end.iter().map(|part| &**part))
}

pub fn was_edited_off_record(layout: &Layout, file: &Path) -> io::Result<bool> {
    Ok(!among(layout, &[of_file(file)].into())?.is_empty())
}

/// Those of `wanted` that were skipped.
pub(super) fn among(layout: &Layout, wanted: &BTreeSet<i64>) -> io::Result<BTreeSet<i64>> {
    if wanted.is_empty() {
        return Ok(BTreeSet::new());
    }
    Ok(decode(&bytes(layout)?).filter(|fingerprint| wanted.contains(fingerprint)).collect())
}

pub(in crate::sessions) fn all(layout: &Layout) -> io::Result<BTreeSet<i64>> {
    Ok(decode(&bytes(layout)?).collect())
}

pub(super) fn bytes(layout: &Layout) -> io::Result<Vec<u8>> {
    Ok(files::optional(fs_err::read(path(layout)))?.unwrap_or_default())
}

/// Adds those that are new from the bytes of another home's file.
pub(super) fn merge(layout: &Layout, other: &[u8]) -> io::Result<()> {
    let offered = decode(other).collect();
    let known = among(layout, &offered)?;
    let new: Vec<_> = offered.difference(&known).copied().collect();
    if new.is_empty() { Ok(()) } else { add(layout, &new) }
}

pub(super) fn add(layout: &Layout, fingerprints: &[i64]) -> io::Result<()> {
    files::create_ignored_dir(&layout.off_record_dir())?;
    let _turn = files::lock_own_folder(&layout.off_record_dir());
    let mut file = files::open_private(&path(layout))?;
    // A full disk may have left half of one.
    let length = file.metadata()?.len();
    file.seek(SeekFrom::Start(length - length % WIDTH as u64))?;
    file.write_all(&fingerprints.iter().flat_map(|fingerprint| fingerprint.to_le_bytes()).collect::<Vec<_>>())
}

fn decode(bytes: &[u8]) -> impl Iterator<Item = i64> {
    bytes.as_chunks::<WIDTH>().0.iter().map(|bytes| i64::from_le_bytes(*bytes))
}

pub(in crate::sessions) fn path(layout: &Layout) -> PathBuf {
    layout.off_record_dir().join(NAME)
}
