//! Saving the files that follow the store before they follow a new one. They may be the last copies of what
//! that one lacks.

use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;
use signet_harness::files;

use crate::memory::{self, snapshot};
use crate::sessions::unstored::Ahead;
use crate::store::Store;

/// Where each was saved, if there was any.
#[derive(Debug, Default, Serialize)]
pub struct Copies {
    /// In the form of an export.
    pub snapshot: Option<PathBuf>,
    pub memory_file: Option<PathBuf>,
    pub transcripts: Vec<PathBuf>,
}

pub(super) fn save(store: &Store, folder: &Path, transcripts: &[Ahead]) -> io::Result<Copies> {
    let save_as = |name: &Path, bytes: &[u8]| {
        let path = folder.join(name);
        files::create_private_dir(folder)?;
        files::write_atomic(&path, bytes)?;
        io::Result::Ok(path)
    };
    let mut copies = Copies::default();
    if let Some(export) = snapshot::as_export(&store.layout)? {
        copies.snapshot = Some(save_as("snapshot.jsonl".as_ref(), &export)?);
    }
    if let Some(text) = memory::file::text_to_save(store) {
        copies.memory_file = Some(save_as(memory::file::SAVED_NAME.as_ref(), text.as_bytes())?);
    }
    for Ahead { path, .. } in transcripts {
        let name = path.file_name().unwrap_or_default();
        copies.transcripts.push(save_as(name.as_ref(), &fs_err::read(path)?)?);
    }
    Ok(copies)
}
