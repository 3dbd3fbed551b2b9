//! Each harness's last delivery and last fault, for `signet doctor`. They are files of a fixed size,
//! because the fault may be that the store cannot be opened.

use std::io::{self, Write};
use std::path::PathBuf;

use jiff::Timestamp;
use serde::Serialize;
use signet_harness::{Clock, files, text};

use crate::workspace::Workspace;

const SIZE: usize = 1024;
/// At four bytes a character, this and the time fit in [`SIZE`].
const DETAIL_WIDTH: usize = 240;

#[derive(Debug, Clone, Serialize)]
pub struct Note {
    pub at: Timestamp,
    /// The route, or the fault.
    pub detail: String,
}

pub fn last_delivery(workspace: &Workspace, harness: &str) -> Option<Note> {
    read(workspace, harness, "delivery")
}

pub fn last_fault(workspace: &Workspace, harness: &str) -> Option<Note> {
    read(workspace, harness, "fault")
}

pub(super) fn note_delivery(workspace: &Workspace, clock: &Clock, harness: &str, route: &str) {
    let _ = write(workspace, clock, harness, "delivery", route);
}

pub fn note_fault(workspace: &Workspace, clock: &Clock, harness: &str, fault: &str) {
    let _ = write(workspace, clock, harness, "fault", fault);
}

fn path(workspace: &Workspace, harness: &str, kind: &str) -> PathBuf {
    workspace.state_dir().join(format!("{harness}.{kind}"))
}

fn read(workspace: &Workspace, harness: &str, kind: &str) -> Option<Note> {
    let line = files::read_text(&path(workspace, harness, kind)).ok()??;
    let (at, detail) = line.trim_end().split_once(' ')?;
    Some(Note { at: at.parse().ok()?, detail: detail.into() })
}

/// One write over the old bytes. Truncating or renaming would make the file system flush.
fn write(workspace: &Workspace, clock: &Clock, harness: &str, kind: &str, detail: &str) -> io::Result<()> {
    let mut line = format!("{:.0} {}", clock.now(), text::one_line(detail, DETAIL_WIDTH)).into_bytes();
    line.resize(SIZE, b' ');
    files::create_ignored_dir(&workspace.state_dir())?;
    files::open_private(&path(workspace, harness, kind))?.write_all(&line)
}
