//! Each harness's last delivery and last fault, for `signet doctor`. They are files of a fixed size,
//! because the fault may be that the store cannot be opened.

use std::io::{self, Write};
use std::path::PathBuf;

use jiff::Timestamp;
use serde::Serialize;

use crate::{Signet, files, text};

const SIZE: usize = 1024;
/// At four bytes a character, this and the time fit in [`SIZE`].
const DETAIL_WIDTH: usize = 240;

#[derive(Debug, Clone, Serialize)]
pub struct Note {
    pub at: Timestamp,
    /// The route, or the fault.
    pub detail: String,
}

pub fn last_delivery(signet: &Signet, harness: &str) -> Option<Note> {
    read(signet, harness, "delivery")
}

pub fn last_fault(signet: &Signet, harness: &str) -> Option<Note> {
    read(signet, harness, "fault")
}

pub(super) fn note_delivery(signet: &Signet, harness: &str, route: &str) {
    let _ = write(signet, harness, "delivery", route);
}

pub fn note_fault(signet: &Signet, harness: &str, fault: &str) {
    let _ = write(signet, harness, "fault", fault);
}

fn path(signet: &Signet, harness: &str, kind: &str) -> PathBuf {
    signet.workspace.state_dir().join(format!("{harness}.{kind}"))
}

fn read(signet: &Signet, harness: &str, kind: &str) -> Option<Note> {
    let line = files::read_text(&path(signet, harness, kind)).ok()??;
    let (at, detail) = line.trim_end().split_once(' ')?;
    Some(Note { at: at.parse().ok()?, detail: detail.into() })
}

/// One write over the old bytes. Truncating or renaming would make the file system flush.
fn write(signet: &Signet, harness: &str, kind: &str, detail: &str) -> io::Result<()> {
    let mut line =
        format!("{:.0} {}", signet.host.now.timestamp(), text::one_line(detail, DETAIL_WIDTH)).into_bytes();
    line.resize(SIZE, b' ');
    files::create_ignored_dir(&signet.workspace.state_dir())?;
    files::open_private(&path(signet, harness, kind))?.write_all(&line)
}
