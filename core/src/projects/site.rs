//! What the file system alone says of a folder. Starting git would cost more than a whole hook.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use signet_harness::files;
use signet_store::project::{Checkout, Examined};

/// The repository that a folder lies in, or else the folder itself.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Site {
    /// The main checkout. Where a worktree cannot tell which that is, this is `git_dir`.
    pub folder: PathBuf,
    /// The folder that all of a repository's worktrees share.
    pub git_dir: Option<PathBuf>,
    /// The worktree that the folder lies in.
    pub top: PathBuf,
}

impl Site {
    /// Both paths are canonical. A repository at the home folder is one of dotfiles, and claims nothing.
    pub fn of(folder: &Path, home: &Path) -> Self {
        for top in folder.ancestors().take_while(|ancestor| *ancestor != home) {
            if let Some(site) = Self::of_worktree(top, home) {
                return site;
            }
        }
        let is_bare = folder != home && folder.join("HEAD").is_file() && folder.join("objects").is_dir();
        if is_bare {
            return Self {
                folder: main_checkout(folder, home),
                git_dir: Some(folder.into()),
                top: folder.into(),
            };
        }
        Self { folder: folder.into(), git_dir: None, top: folder.into() }
    }

    /// `None` unless `top` is the top folder of a worktree.
    pub fn of_worktree(top: &Path, home: &Path) -> Option<Self> {
        let dot_git = top.join(".git");
        let git_dir = if dot_git.metadata().ok()?.is_dir() {
            // Codex's sandbox leaves an empty one in the folder that it runs in.
            dot_git.join("HEAD").symlink_metadata().ok()?;
            dot_git
        } else {
            linked_git_dir(&dot_git)?
        };
        Some(match shared_git_dir(&git_dir) {
            Some(shared) => {
                Self { folder: main_checkout(&shared, home), git_dir: Some(shared), top: top.into() }
            }
            None => Self { folder: top.into(), git_dir: Some(git_dir), top: top.into() },
        })
    }

    pub fn knows_main_checkout(&self) -> bool {
        self.git_dir.as_ref() != Some(&self.folder)
    }

    /// Whether this is where the checkout was last seen.
    pub fn is_place_of(&self, checkout: &Checkout) -> bool {
        let shares_git_dir = self.git_dir.is_some() && checkout.git_dir == self.git_dir;
        shares_git_dir || checkout.folder == self.folder || self.git_dir.as_ref() == Some(&checkout.folder)
    }

    pub fn exists(&self) -> bool {
        self.anchor().is_dir()
    }

    pub fn disk_id(&self) -> Option<String> {
        disk_id(self.anchor())
    }

    /// What changes when the repository is replaced or given another remote, and with its first commit.
    pub fn stamp(&self, examined: Examined) -> String {
        let mut stamp = self.disk_id().unwrap_or_default();
        let Some(git_dir) = &self.git_dir else { return stamp };
        let watched: &[_] = match examined {
            Examined::BeforeFirstCommit => &["config", "refs/heads", "packed-refs", "reftable"],
            Examined::Never | Examined::Partly | Examined::Fully => &["config"],
        };
        for name in watched {
            if let Ok(file) = git_dir.join(name).metadata() {
                stamp +=
                    &format!(" {:x}-{:x}-{:x}", inode(&file), nanoseconds(file.modified().ok()), file.len());
            }
        }
        stamp
    }

    fn anchor(&self) -> &Path {
        self.git_dir.as_ref().unwrap_or(&self.folder)
    }
}

/// The number of an inode is soon used again, so it tells nothing without the time of its creation.
pub(super) fn disk_id(folder: &Path) -> Option<String> {
    let folder = folder.metadata().ok()?;
    match nanoseconds(folder.created().ok()) {
        0 => None,
        created => Some(format!("{:x}-{created:x}", inode(&folder))),
    }
}

/// The folder beside `folder` that has this id, as it has after a rename.
pub(super) fn sibling_with_id(folder: &Path, id: &str) -> Option<PathBuf> {
    let siblings = fs_err::read_dir(folder.parent()?).ok()?.flatten();
    let mut folders =
        siblings.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path());
    folders.find(|sibling| disk_id(sibling).as_deref() == Some(id))
}

/// Where a `.git` file leads: that of a worktree, a submodule, or a checkout whose git folder lies apart.
pub(super) fn linked_git_dir(git_file: &Path) -> Option<PathBuf> {
    let link = files::read_text(git_file).ok()??;
    Some(files::canonical(&git_file.parent()?.join(link.strip_prefix("gitdir:")?.trim())))
}

/// For a worktree's own git folder, the repository's.
fn shared_git_dir(git_dir: &Path) -> Option<PathBuf> {
    let worktrees = git_dir.parent().filter(|parent| parent.ends_with("worktrees"))?;
    match files::read_text(&git_dir.join("commondir")) {
        Ok(Some(shared)) => Some(files::canonical(&git_dir.join(shared.trim()))),
        // The repository has moved, and the link still says where it was.
        _ if !git_dir.exists() => worktrees.parent().map(Path::to_owned),
        _ => None,
    }
}

fn main_checkout(git_dir: &Path, home: &Path) -> PathBuf {
    let Some(parent) = git_dir.parent().filter(|parent| *parent != home) else { return git_dir.into() };
    let is_bare_layout = || linked_git_dir(&parent.join(".git")).as_deref() == Some(git_dir);
    if git_dir.ends_with(".git") || is_bare_layout() { parent.into() } else { git_dir.into() }
}

fn nanoseconds(time: Option<SystemTime>) -> u128 {
    time.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default().as_nanos()
}

#[cfg(unix)]
fn inode(file: &Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::ino(file)
}

#[cfg(not(unix))]
fn inode(_file: &Metadata) -> u64 {
    0
}
