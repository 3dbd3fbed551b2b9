//! Whether conversations are captured, and for how long they are kept.

use std::path::{Path, PathBuf};

use signet_harness::files;

#[derive(Debug)]
pub struct Capture {
    /// False as well while in doubt.
    pub enabled: bool,
    /// A setting may have been lost to a mistake, and it could be an exclusion.
    pub in_doubt: bool,
    /// The strongest setting that could be read says `enabled: false`, whatever else is in doubt.
    pub is_off: bool,
    pub exclude: Vec<PathBuf>,
    /// With none, transcripts are kept for ever. There is none while in doubt.
    pub keep_days: Option<u32>,
}

impl Capture {
    /// Whether a session in `folder` is excluded. A worktree may lie outside its `project`, and either
    /// may be what the user named.
    pub fn excludes(&self, folder: &Path, project: &Path) -> bool {
        self.exclude
            .iter()
            .any(|excluded| project.starts_with(excluded) || files::canonical(folder).starts_with(excluded))
    }
}
