//! What the file system adds to a transcript's record of work.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use signet_harness::{Entry, Transcript, Work, files};

use crate::signet::Signet;

/// Gives the paths under which the edits of one session are kept.
pub(crate) struct Places<'a> {
    signet: &'a Signet,
    /// Where the session started.
    cwd: &'a Path,
    /// Each folder's path in the project. Asking the file system takes longer than storing the edit.
    folders: RefCell<HashMap<PathBuf, Option<PathBuf>>>,
}

impl<'a> Places<'a> {
    pub fn new(signet: &'a Signet, cwd: &'a Path) -> Self {
        Self { signet, cwd, folders: RefCell::default() }
    }

    /// `None` for a file outside the project, or in an excluded folder.
    pub fn of(&self, file: &str) -> Option<String> {
        let file = self.signet.host.resolve(file, self.cwd);
        let (folder, name) = (file.parent()?, file.file_name()?);
        let mut folders = self.folders.borrow_mut();
        let in_project = folders.entry(folder.into()).or_insert_with(|| self.of_folder(folder)).as_ref()?;
        Some(in_project.join(name).iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
    }

    fn of_folder(&self, folder: &Path) -> Option<PathBuf> {
        let folder = files::canonical(folder);
        if self.signet.config().capture.exclude.iter().any(|excluded| folder.starts_with(excluded)) {
            return None;
        }
        self.signet.projects().path_in_project(&folder, self.cwd)
    }
}

/// Few harnesses write down a change of branch. The one in `folder` counts, unless it is newer than the transcript.
pub(super) fn with_branch(signet: &Signet, mut transcript: Transcript, folder: &Path) -> Transcript {
    let (entries, written) = match &mut transcript {
        Transcript::Entries(entries) if entries.is_empty() => (entries, None),
        Transcript::Entries(entries) => (entries, Some(Timestamp::MAX)),
        Transcript::File { path, extra } => {
            let modified = path.metadata().and_then(|file| file.modified()).ok();
            (extra, modified.and_then(|time| time.try_into().ok()))
        }
    };
    let branch = written.and_then(|time| signet.projects().branch_in(folder, time));
    entries.extend(branch.map(|branch| Entry::work(Work::Branch(branch))));
    transcript
}
