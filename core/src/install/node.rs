//! What is at one path, and how to make it so.

use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use signet_harness::files;

/// Far above any configuration file or plugin.
const SIZE_LIMIT: u64 = 64 << 20;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Node {
    Absent,
    File(Vec<u8>),
    Link(PathBuf),
    Folder,
}

/// A file's Unix permissions.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Mode(u32);

#[cfg(unix)]
impl Mode {
    pub fn of(path: &Path) -> Option<Self> {
        use std::os::unix::fs::PermissionsExt;
        Some(Self(path.metadata().ok()?.permissions().mode()))
    }

    pub fn set(self, path: &Path) -> io::Result<()> {
        fs_err::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(self.0))
    }
}

#[cfg(not(unix))]
impl Mode {
    pub fn of(_path: &Path) -> Option<Self> {
        None
    }

    pub fn set(self, _path: &Path) -> io::Result<()> {
        Ok(())
    }
}

impl Node {
    /// A link is not followed.
    pub fn read(path: &Path) -> io::Result<Self> {
        let Some(metadata) = files::optional(fs_err::symlink_metadata(path))? else {
            return Ok(Self::Absent);
        };
        if metadata.is_symlink() {
            fs_err::read_link(path).map(Self::Link)
        } else if metadata.is_dir() {
            Ok(Self::Folder)
        } else if metadata.is_file() && metadata.len() <= SIZE_LIMIT {
            fs_err::read(path).map(Self::File)
        } else {
            Err(io::Error::other(format!(
                "`{}` is not a file of at most {} MB",
                path.display(),
                SIZE_LIMIT >> 20
            )))
        }
    }

    /// Puts this in the place of whatever is at `path`. One file replaces another atomically.
    pub(super) fn put(&self, path: &Path) -> io::Result<()> {
        match (files::optional(fs_err::symlink_metadata(path))?, self) {
            (None, _) => {}
            (Some(old), Self::File(_)) if old.is_file() => {}
            (Some(old), _) if is_removed_as_folder(&old) => fs_err::remove_dir(path)?,
            (Some(_), _) => fs_err::remove_file(path)?,
        }
        match self {
            Self::Absent => Ok(()),
            Self::File(bytes) => files::write_atomic(path, bytes),
            Self::Folder => files::create_private_dir(path),
            Self::Link(target) => link(target, path),
        }
    }

    pub(super) fn fingerprint(&self) -> String {
        match self {
            Self::File(bytes) => files::sha256(bytes),
            other => format!("{other:?}"),
        }
    }
}

fn is_removed_as_folder(metadata: &Metadata) -> bool {
    #[cfg(windows)]
    if std::os::windows::fs::FileTypeExt::is_symlink_dir(&metadata.file_type()) {
        return true;
    }
    metadata.is_dir()
}

#[cfg(unix)]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    fs_err::os::unix::fs::symlink(target, path)
}

/// Windows has one kind of link for files and another for folders, and the wrong kind cannot be opened.
#[cfg(windows)]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    use fs_err::os::windows::fs::{symlink_dir, symlink_file};

    let whole_target = path.with_file_name("").join(target);
    let made = if whole_target.is_dir() { symlink_dir(target, path) } else { symlink_file(target, path) };
    // Most accounts may make no link but a junction, which cannot lead to a file.
    if made.is_err() && !whole_target.is_file() { junction::create(whole_target, path) } else { made }
}
