//! Taking the notes to another home.

use std::io;

use signet_harness::files;

use super::notes::Notes;
use super::skipped;
use crate::ids::SessionId;
use crate::layout::Layout;

pub(crate) struct NoteFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// The skipped entries come first, as they do when hooks write, since a session's notes count on them.
pub(crate) fn export(layout: &Layout) -> io::Result<Vec<NoteFile>> {
    let mut exported = Vec::new();
    for entry in files::optional(fs_err::read_dir(layout.off_record_dir()))?.into_iter().flatten() {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type()?.is_file() && !name.starts_with('.') && name != skipped::NAME {
            exported.push(NoteFile { name, bytes: fs_err::read(entry.path())? });
        }
    }
    exported.insert(0, NoteFile { name: skipped::NAME.into(), bytes: skipped::bytes(layout)? });
    Ok(exported)
}

/// A session that has notes here keeps them, since they are the later ones.
pub(crate) fn import(layout: &Layout, exported: Vec<NoteFile>) -> io::Result<()> {
    for NoteFile { name, bytes } in exported {
        if name == skipped::NAME {
            skipped::merge(layout, &bytes)?;
            continue;
        }
        let session = SessionId::kept(name);
        let path = layout.off_record_dir().join(&*session);
        if !path.exists() {
            files::create_ignored_dir(&layout.off_record_dir())?;
            files::write_atomic(&path, &bytes)?;
            Notes::read(layout, &session)?.list_if_undecided()?;
        }
    }
    Ok(())
}
