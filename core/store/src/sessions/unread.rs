//! Each harness's latest transcript that had a conversation and gave no turn, as after a change of format.

use std::io;
use std::path::{Path, PathBuf};

use signet_harness::files;

use crate::layout::Layout;

/// `None` once a later transcript has been read, or this one is gone.
pub fn unread_transcript(layout: &Layout, harness: &str) -> Option<PathBuf> {
    let transcript = PathBuf::from(files::read_text(&note_file(layout, harness)).ok()??);
    if transcript.is_file() { Some(transcript) } else { None }
}

pub(super) fn note(layout: &Layout, harness: &str, transcript: &Path) -> io::Result<()> {
    files::write_atomic(&note_file(layout, harness), transcript.to_string_lossy().as_bytes())
}

pub(super) fn clear(layout: &Layout, harness: &str) -> io::Result<()> {
    files::optional(fs_err::remove_file(note_file(layout, harness))).map(drop)
}

fn note_file(layout: &Layout, harness: &str) -> PathBuf {
    layout.state_dir().join(format!("{harness}.unread"))
}
