//! The sessions with turns that wait for the settings, as one empty file each. A hook that finds no such file
//! has nothing to settle.

use std::io;
use std::path::PathBuf;

use signet_harness::files;

use crate::ids::SessionId;
use crate::layout::Layout;

pub(super) fn sessions(layout: &Layout) -> io::Result<Vec<SessionId>> {
    let mut sessions = Vec::new();
    for entry in files::optional(fs_err::read_dir(folder(layout)))?.into_iter().flatten() {
        sessions.push(entry?.file_name().to_string_lossy().as_ref().into());
    }
    Ok(sessions)
}

pub(super) fn add(layout: &Layout, session: &SessionId) -> io::Result<()> {
    files::create_private_dir(&folder(layout))?;
    files::open_private(&folder(layout).join(&**session)).map(drop)
}

pub(super) fn remove(layout: &Layout, session: &SessionId) -> io::Result<()> {
    files::optional(fs_err::remove_file(folder(layout).join(&**session))).map(drop)
}

fn folder(layout: &Layout) -> PathBuf {
    layout.off_record_dir().join("undecided")
}
