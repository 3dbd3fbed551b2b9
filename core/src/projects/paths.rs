//! Where a file lies in its project, and which branch is checked out there.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use signet_harness::files;

use super::finder::Finder;
use super::site::{self, Site};

impl Finder<'_> {
    /// The top folder of the worktree that `folder` lies in, or else `folder` itself.
    pub fn top_of(&self, folder: &Path) -> PathBuf {
        Site::of(&files::canonical(folder), &self.home).top
    }

    /// The part of `path` below the top of its worktree. `None` unless it is in the same project as `folder`, at
    /// which a relative one starts.
    pub fn path_in_project(&self, path: &Path, folder: &Path) -> Option<PathBuf> {
        let path = files::canonical(&self.host.resolve(path, folder));
        let (ours, its) = (Site::of(&files::canonical(folder), &self.home), Site::of(&path, &self.home));
        let top = if ours.git_dir.is_some() && its.git_dir == ours.git_dir { its.top } else { ours.top };
        let below = path.strip_prefix(top).ok()?;
        if below.iter().any(|part| part == "..") { None } else { Some(below.into()) }
    }

    /// The branch that is checked out in `folder`, if that has not changed since `time`.
    pub fn branch_in(&self, folder: &Path, time: Timestamp) -> Option<String> {
        let site = Site::of(&files::canonical(folder), &self.home);
        site.git_dir.as_ref()?;
        let dot_git = site.top.join(".git");
        let head = if dot_git.is_dir() { dot_git } else { site::linked_git_dir(&dot_git)? }.join("HEAD");
        if Timestamp::try_from(head.metadata().ok()?.modified().ok()?).ok()? > time {
            return None;
        }
        let branch = files::read_text(&head).ok()??.trim().strip_prefix("ref: refs/heads/")?.to_owned();
        // With reftables, this file only stands in.
        if branch == ".invalid" { None } else { Some(branch) }
    }
}
