//! What the file system adds to a transcript's record of work.

use std::path::Path;

use jiff::Timestamp;
use signet_harness::{Entry, Transcript, Work, files};

use crate::signet::Signet;

/// The path under which an edit is kept, in a session that started in `folder`.
pub(crate) fn place(signet: &Signet, file: &str, folder: &Path) -> Option<String> {
    let whole = files::canonical(&signet.host.resolve(file, folder));
    if signet.config().capture.exclude.iter().any(|excluded| whole.starts_with(excluded)) {
        return None;
    }
    let path = signet.projects().path_in_project(Path::new(file), folder)?;
    Some(path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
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
