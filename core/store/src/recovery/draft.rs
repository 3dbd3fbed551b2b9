//! A database in the making, in a folder of its own. What a killed command leaves goes with the next one.

use std::io;
use std::path::{Path, PathBuf};

use signet_harness::files;
use tempfile::TempDir;

/// Locked for as long as its maker lives. It also tells our folder from a user's of a like name.
const LOCK: &str = "signet-draft.lock";

pub(super) struct Draft {
    /// Declared first, so that it is closed before its folder is deleted.
    _lock: fs_err::File,
    folder: TempDir,
}

impl Draft {
    /// The name of its folder in `parent` starts with `prefix`.
    pub fn new(parent: &Path, prefix: &str) -> io::Result<Self> {
        remove_abandoned(parent, prefix);
        let folder = tempfile::Builder::new().prefix(prefix).tempdir_in(parent)?;
        let lock = files::open_private(&folder.path().join(LOCK))?;
        // Where files cannot be locked, no draft is taken for abandoned either.
        let _ = lock.file().lock();
        Ok(Self { _lock: lock, folder })
    }

    pub fn database(&self) -> PathBuf {
        self.folder.path().join("signet.db")
    }
}

/// One that cannot be removed is no reason to stop a backup or a repair.
fn remove_abandoned(parent: &Path, prefix: &str) {
    for entry in fs_err::read_dir(parent).into_iter().flatten().flatten() {
        if !entry.file_name().to_string_lossy().starts_with(prefix) {
            continue;
        }
        let lock = fs_err::File::open(entry.path().join(LOCK));
        let is_abandoned = lock.is_ok_and(|lock| lock.file().try_lock().is_ok());
        if is_abandoned {
            let _ = fs_err::remove_dir_all(entry.path());
        }
    }
}
