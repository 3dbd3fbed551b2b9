//! Whether a repository that git has just described is one of the checkouts that the store knows.

use std::path::Path;

use signet_harness::host::Host;
use signet_store::project::{Arrival, Checkout, Examined, Repository};

use super::git::{Git, History};
use super::site::{self, Site};

/// A repository as it is now.
pub(super) struct Examination<'a> {
    pub host: &'a Host,
    pub git: &'a Git,
    pub home: &'a Path,
    pub site: &'a Site,
    pub git_dir: &'a Path,
    pub history: History,
}

impl Examination<'_> {
    /// Whether it is this very checkout, wherever that lay.
    pub fn is(&self, checkout: &Checkout) -> bool {
        let is_in_place = !checkout.is_former && self.site.is_place_of(checkout);
        if checkout.git_dir.is_none() {
            // A plain folder has had `git init`, unless it was deleted to make room.
            return is_in_place
                && (checkout.disk_id.is_none() || checkout.disk_id == site::disk_id(&self.site.folder));
        }
        match (&checkout.disk_id, self.site.disk_id()) {
            (Some(before), Some(now)) if *before == now => true,
            _ if !is_in_place => false,
            _ if checkout.examined == Examined::Never => true,
            (Some(_), Some(_)) => false,
            // Some file systems cannot tell a folder from another that takes its place.
            _ => {
                !checkout.repository.is_known() || self.shares_origin(checkout) || self.has_root_of(checkout)
            }
        }
    }

    /// Whether it is another copy of the checkout's repository.
    pub fn is_copy_of(&self, checkout: &Checkout) -> bool {
        let (ours, theirs) = (&self.history.repository, &checkout.repository);
        let has_its_place = self.site.is_place_of(checkout);
        let shares_root = ours.root_commit.is_some() && ours.root_commit == theirs.root_commit;
        match (&ours.origin, &theirs.origin) {
            (Some(_), Some(_)) => {
                self.shares_origin(checkout) && (has_its_place || self.shares_history(checkout))
            }
            (None, None) => shares_root && !is_present(checkout, self.home),
            // One of them may be a copy of a starter, so only the place can speak for them.
            (Some(_), None) | (None, Some(_)) => shares_root && has_its_place,
        }
    }

    /// Whether it is a later clone that has been given an origin of its own. `all` are the known checkouts.
    pub fn has_left(&self, checkout: &Checkout, all: &[Checkout]) -> bool {
        let origin = &self.history.repository.origin;
        if checkout.arrival == Arrival::Founded || *origin == checkout.repository.origin {
            return false;
        }
        let is_earlier =
            |other: &&Checkout| other.project == checkout.project && other.number < checkout.number;
        let mut earlier =
            all.iter().filter(is_earlier).filter(|other| is_present(other, self.home)).peekable();
        if earlier.peek().is_none() {
            return false;
        }
        !earlier.any(|other| {
            let Some(git_dir) = &other.git_dir else { return false };
            match (origin, self.git.history(self.host, git_dir, &other.folder)) {
                (Some(origin), Ok(theirs)) => theirs.remotes.contains(origin),
                // Its `origin` has only been renamed.
                (None, Ok(theirs)) => {
                    theirs.remotes.iter().any(|remote| self.history.remotes.contains(remote))
                }
                (_, Err(_)) => false,
            }
        })
    }

    fn shares_origin(&self, checkout: &Checkout) -> bool {
        self.history.repository.origin.is_some()
            && self.history.repository.origin == checkout.repository.origin
    }

    /// Either may be shallow, or on a branch with a root of its own, or have had its history rewritten.
    fn shares_history(&self, checkout: &Checkout) -> bool {
        let (ours, theirs) =
            (self.history.repository.root_commit.as_deref(), checkout.repository.root_commit.as_deref());
        if ours.is_none() || theirs.is_none() || ours == theirs || self.has_root_of(checkout) {
            return true;
        }
        checkout.git_dir.as_ref().is_some_and(|git_dir| self.git.has_commit(self.host, git_dir, ours))
    }

    fn has_root_of(&self, checkout: &Checkout) -> bool {
        self.git.has_commit(self.host, self.git_dir, checkout.repository.root_commit.as_deref())
    }
}

/// Whether two repositories have enough in common that one could be a copy of the other.
pub(super) fn are_related(a: &Repository, b: &Repository) -> bool {
    (a.root_commit.is_some() && a.root_commit == b.root_commit)
        || (a.origin.is_some() && a.origin == b.origin)
}

/// Whether the checkout still lies where it was last seen, as far as the file system can tell.
pub(super) fn is_present(checkout: &Checkout, home: &Path) -> bool {
    if checkout.is_former {
        return false;
    }
    let Some(git_dir) = &checkout.git_dir else { return checkout.folder.is_dir() };
    let site = Site::of(&checkout.folder, home);
    let is_same_on_disk = checkout.disk_id.is_none() || checkout.disk_id == site.disk_id();
    site.git_dir.as_ref() == Some(git_dir) && site.exists() && is_same_on_disk
}
