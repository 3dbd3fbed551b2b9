//! Unsaved text that stands in for the user's files, so that an editor can preview it.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use signet_harness::files;

#[derive(Debug, Default)]
pub struct Drafts(BTreeMap<PathBuf, Option<String>>);

impl Drafts {
    /// `None` is a deleted file.
    pub fn set(&mut self, path: PathBuf, text: Option<String>) {
        self.0.insert(path, text);
    }

    /// A file that the user wrote, or its draft.
    pub fn read_text(&self, path: &Path) -> io::Result<Option<String>> {
        match self.0.get(path) {
            Some(draft) => Ok(draft.clone()),
            None => files::read_text(path),
        }
    }
}
