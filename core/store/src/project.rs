//! Which project a folder belongs to.

use std::path::{Path, PathBuf};

use signet_harness::files;

use crate::ids::ProjectKey;

/// A git repository with its worktrees and subfolders, or else a plain folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Project {
    root: PathBuf,
    is_repository: bool,
}

impl Project {
    /// Reads `.git` itself, because starting git would cost more than a whole hook.
    pub fn of(folder: &Path) -> Self {
        let folder = files::canonical(folder);
        match folder.ancestors().find_map(repository_at) {
            Some(root) => Self { root, is_repository: true },
            None => Self { root: folder, is_repository: false },
        }
    }

    /// The main checkout, or the folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// What the store files this project's rows under.
    pub fn key(&self) -> ProjectKey {
        self.root.display().to_string().into()
    }

    pub fn is_repository(&self) -> bool {
        self.is_repository
    }
}

fn repository_at(folder: &Path) -> Option<PathBuf> {
    let git = folder.join(".git");
    if git.metadata().ok()?.is_dir() {
        return Some(folder.to_owned());
    }
    Some(shared_repository(&git).unwrap_or_else(|| folder.to_owned()))
}

/// A worktree's `.git` file names a folder whose `commondir` leads to the repository. A submodule's has
/// no `commondir`, and is a project of its own.
fn shared_repository(git_file: &Path) -> Option<PathBuf> {
    let link = files::read_text(git_file).ok()??;
    let git_dir = git_file.parent()?.join(link.strip_prefix("gitdir:")?.trim());
    let common = files::read_text(&git_dir.join("commondir")).ok()??;
    let common = files::canonical(&git_dir.join(common.trim()));
    Some(if common.ends_with(".git") { common.parent()?.to_owned() } else { common })
}
