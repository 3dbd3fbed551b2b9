//! Whether a repository that git has just described is one of the checkouts that the store knows.

use std::path::Path;

use signet_harness::host::Host;
use signet_store::ProjectId;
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

/// How a later clone stands to its project.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Membership {
    Holds,
    Ended,
    /// None of the earlier checkouts can be found.
    Unconfirmed,
}

/// Which project the repository belongs to.
pub(super) enum Verdict<'c> {
    /// It is this checkout, and stays in its project.
    Stays(&'c Checkout, Arrival),
    /// It is a copy of `original`. It may have a row already, from a project that it leaves.
    Joins {
        original: &'c Checkout,
        row: Option<&'c Checkout>,
    },
    Founds {
        row: Option<&'c Checkout>,
    },
}

impl Examination<'_> {
    /// `has_rows` tells whether anything is stored in a project.
    pub fn verdict<'c>(&self, known: &'c [Checkout], has_rows: impl Fn(&ProjectId) -> bool) -> Verdict<'c> {
        let row = self.own_row(known);
        let others = || known.iter().filter(|other| Some(*other) != row);
        let copies: Vec<_> = others().filter(|other| self.is_copy_of(other)).collect();
        let in_this_place = copies.iter().find(|copy| self.site.is_place_of(copy));
        let original =
            in_this_place.or(copies.iter().find(|copy| !copy.is_former)).or(copies.first()).copied();

        if let Some(row) = row {
            // Projects that both hold something are merged only on request.
            let is_free_to_join =
                !has_rows(&row.project) && others().all(|other| other.project != row.project);
            match self.membership(row, known) {
                _ if is_free_to_join && original.is_some() => {}
                Membership::Holds if row.arrival == Arrival::Unconfirmed => {
                    return Verdict::Stays(row, Arrival::Joined);
                }
                Membership::Holds => return Verdict::Stays(row, row.arrival),
                Membership::Unconfirmed => return Verdict::Stays(row, Arrival::Unconfirmed),
                Membership::Ended => {}
            }
        }
        match original {
            Some(original) => Verdict::Joins { original, row },
            None => Verdict::Founds { row },
        }
    }

    /// The checkouts that lay where this one does, and are something else.
    pub fn displaced<'c>(&self, known: &'c [Checkout]) -> impl Iterator<Item = &'c Checkout> {
        known.iter().filter(|other| !other.is_former && self.site.is_place_of(other) && !self.is(other))
    }

    fn own_row<'c>(&self, known: &'c [Checkout]) -> Option<&'c Checkout> {
        let rows: Vec<_> = known.iter().filter(|other| self.is(other)).collect();
        rows.iter().find(|row| row.git_dir.is_some()).or(rows.first()).copied()
    }

    /// Whether it is this very checkout, wherever that lay.
    fn is(&self, checkout: &Checkout) -> bool {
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
    fn is_copy_of(&self, checkout: &Checkout) -> bool {
        let (ours, theirs) = (&self.history.repository, &checkout.repository);
        let is_gone = || !is_present(checkout, self.home);
        let has_root = || {
            theirs.root_commit.is_some()
                && (ours.root_commit == theirs.root_commit || self.has_root_of(checkout))
        };
        match (&ours.origin, &theirs.origin) {
            // The history of one that is gone may have been rewritten since it was examined.
            (Some(_), Some(_)) => {
                self.shares_origin(checkout) && (is_gone() || self.shares_history(checkout))
            }
            (None, None) => is_gone() && has_root(),
            // One of them may be a copy of a starter, so only the place can speak for them.
            (Some(_), None) | (None, Some(_)) => self.site.is_place_of(checkout) && has_root(),
        }
    }

    /// A later clone leaves when it is given an origin that no earlier checkout has.
    fn membership(&self, row: &Checkout, known: &[Checkout]) -> Membership {
        let has_new_origin = self.history.repository.origin != row.repository.origin;
        match row.arrival {
            Arrival::Founded => return Membership::Holds,
            Arrival::JustJoined | Arrival::Joined if !has_new_origin => return Membership::Holds,
            Arrival::JustJoined | Arrival::Joined | Arrival::Unconfirmed => {}
        }
        let mut membership = Membership::Unconfirmed;
        for earlier in known.iter().filter(|other| other.project == row.project && other.number < row.number)
        {
            if let Some(git_dir) = &earlier.git_dir
                && is_present(earlier, self.home)
                && let Ok(theirs) = self.git.history(self.host, git_dir, &earlier.folder)
            {
                if self.is_known_to(&theirs) {
                    return Membership::Holds;
                }
                membership = Membership::Ended;
            }
        }
        membership
    }

    fn is_known_to(&self, other: &History) -> bool {
        match &self.history.repository.origin {
            Some(origin) => other.remotes.contains(origin),
            // Neither has ever had one, or ours has only been renamed.
            None => {
                other.repository.origin.is_none()
                    || self.history.remotes.iter().any(|remote| other.remotes.contains(remote))
            }
        }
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
