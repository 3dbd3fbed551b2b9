//! From a folder to its project. A known folder costs a look-up; git is asked only of a new or a changed one.

use std::path::{Path, PathBuf};

use signet_harness::files;
use signet_harness::host::Host;
use signet_store::project::{Arrival, Checkout, Examined, Sighting};
use signet_store::{CheckoutNumber, Project, ProjectId, Store, StoreError, checkouts};

use super::git::{Git, NoAnswer};
use super::rules::{self, Examination};
use super::site::Site;

pub struct Finder<'a> {
    pub(super) host: &'a Host,
    pub(super) store: &'a Store,
    pub(super) git: &'a Git,
    /// Canonical, as all folders are here.
    pub(super) home: PathBuf,
    pub(super) saves: bool,
}

/// What a session in some folder sees.
pub struct Found {
    pub project: Project,
    pub projects_above: Vec<ProjectId>,
    pub is_home: bool,
}

/// Whether to look at a repository's relatives first, whose rows may be out of date.
#[derive(Clone, Copy, PartialEq)]
enum Relatives {
    Refresh,
    Trust,
}

impl<'a> Finder<'a> {
    pub fn new(host: &'a Host, store: &'a Store, git: &'a Git) -> Self {
        Self { host, store, git, home: files::canonical(&host.home), saves: !host.is_bypassed }
    }

    /// One that leaves what it learns to be saved with a project's next row.
    pub fn without_saving(self) -> Self {
        Self { saves: false, ..self }
    }

    /// A folder that is gone names the project that was last there.
    pub fn project_in(&self, folder: &Path) -> Project {
        let folder = files::canonical(folder);
        let site = Site::of(&folder, &self.home);
        self.identify_folder(&folder, &site).unwrap_or_else(|_| Project::unknown(site.folder))
    }

    /// The project with the ones that are seen from it.
    pub fn find(&self, folder: &Path) -> Found {
        let folder = files::canonical(folder);
        let site = Site::of(&folder, &self.home);
        let is_home = folder == self.home;
        let Ok(project) = self.identify_folder(&folder, &site) else {
            return Found { project: Project::unknown(site.folder), projects_above: Vec::new(), is_home };
        };
        let mut projects_above = self.plain_projects_around(&folder, &site).unwrap_or_default();
        projects_above.retain(|id| *id != project.id);
        Found { project, projects_above, is_home }
    }

    /// Brings up to date every checkout that is still in its place.
    pub fn refresh_all(&self) -> Result<(), StoreError> {
        self.refresh(checkouts::all(self.store)?.iter())
    }

    fn identify_folder(&self, folder: &Path, site: &Site) -> Result<Project, StoreError> {
        if !folder.is_dir()
            && let Some(last) = last_of(checkouts::in_folder(self.store, folder)?)
        {
            return Ok(last.project());
        }
        self.identify(site, Relatives::Refresh)
    }

    fn identify(&self, site: &Site, relatives: Relatives) -> Result<Project, StoreError> {
        let seen_here = self.seen_at(site)?;
        if !site.exists()
            && let Some(last) = last_of(seen_here.clone())
        {
            return Ok(last.project());
        }
        let current = seen_here
            .into_iter()
            .filter(|checkout| !checkout.is_former)
            .min_by_key(|checkout| checkout.git_dir.is_none());
        if let Some(checkout) = &current
            && self.is_up_to_date(checkout, site)
        {
            return Ok(checkout.project());
        }
        match &site.git_dir {
            Some(git_dir) => self.examine(site, git_dir, current, relatives),
            None => self.plain(site, current),
        }
    }

    fn seen_at(&self, site: &Site) -> Result<Vec<Checkout>, StoreError> {
        let mut seen = checkouts::in_folder(self.store, &site.folder)?;
        if let Some(git_dir) = &site.git_dir
            && git_dir.parent() != Some(&site.folder)
        {
            seen.splice(..0, checkouts::with_git_dir(self.store, git_dir)?);
        }
        Ok(seen)
    }

    fn is_up_to_date(&self, checkout: &Checkout, site: &Site) -> bool {
        let is_in_place = checkout.git_dir == site.git_dir
            && (checkout.folder == site.folder || !site.knows_main_checkout());
        let wants_git = site.git_dir.is_some() && self.git.could_add_to(self.host, checkout.examined);
        is_in_place && !wants_git && checkout.stamp == site.stamp(checkout.examined)
    }

    /// A plain folder is known by its path. It gets a row once something is stored in it.
    fn plain(&self, site: &Site, current: Option<Checkout>) -> Result<Project, StoreError> {
        let seen = as_seen(site, Examined::Fully);
        match current {
            Some(known) if known.git_dir.is_none() => Ok(self.record(continued(seen, &known), None)),
            repository => {
                let checkout = Checkout { project: checkouts::unused_id(self.store, &site.folder)?, ..seen };
                Ok(checkouts::put_off(Sighting { checkout, replaces: repository.and_then(|it| it.number) }))
            }
        }
    }

    fn examine(
        &self,
        site: &Site,
        git_dir: &Path,
        current: Option<Checkout>,
        relatives: Relatives,
    ) -> Result<Project, StoreError> {
        // Taken first, so that what changes while git runs is noticed next time.
        let (seen, stamp_with_branches) =
            (as_seen(site, Examined::Fully), site.stamp(Examined::BeforeFirstCommit));
        let history = match self.git.history(self.host, git_dir, &site.folder) {
            Ok(history) => history,
            Err(silence) => return self.by_path(site, seen, current, silence),
        };
        let mut seen =
            Checkout { repository: history.repository.clone(), examined: history.examined, ..seen };
        if history.examined == Examined::BeforeFirstCommit {
            seen.stamp = stamp_with_branches;
        }
        let mut all = checkouts::all(self.store)?;
        if relatives == Relatives::Refresh {
            let may_matter = |other: &&Checkout| {
                !other.repository.is_known() || rules::are_related(&other.repository, &seen.repository)
            };
            let others = all.iter().filter(may_matter).filter(|other| !site.is_place_of(other));
            self.git.with_half_the_time(|| self.refresh(others))?;
            all = checkouts::all(self.store)?;
        }
        let found = Examination { host: self.host, git: self.git, home: &self.home, site, git_dir, history };
        self.decide(&found, seen, &all)
    }

    fn decide(&self, found: &Examination, seen: Checkout, all: &[Checkout]) -> Result<Project, StoreError> {
        let itself = all.iter().filter(|other| found.is(other)).min_by_key(|other| other.git_dir.is_none());
        let is_another = |other: &&Checkout| Some(other.number) != itself.map(|itself| itself.number);
        let displaced = all
            .iter()
            .filter(is_another)
            .find(|other| !other.is_former && found.site.is_place_of(other) && !found.is(other));
        let replaces = displaced.and_then(|other| other.number);
        let stays = itself.filter(|itself| !found.has_left(itself, all));
        let copies = all.iter().filter(is_another).filter(|other| found.is_copy_of(other));
        let original = copies.min_by_key(|other| (!found.site.is_place_of(other), other.is_former));

        if let Some(itself) = stays {
            // Projects that both hold something are merged only on request.
            let has_company = all.iter().filter(is_another).any(|other| other.project == itself.project);
            if original.is_none() || has_company || checkouts::has_rows(self.store, &itself.project)? {
                return Ok(self.record(continued(seen, itself), replaces));
            }
        }
        let number = itself.and_then(|itself| itself.number);
        let checkout = match original {
            // It has come from another disk, or has been deleted and cloned again.
            Some(original) if itself.is_none() && !rules::is_present(original, &self.home) => {
                continued(seen, original)
            }
            Some(original) => {
                Checkout { number, project: original.project.clone(), arrival: Arrival::JustJoined, ..seen }
            }
            None => Checkout { number, project: checkouts::unused_id(self.store, &seen.folder)?, ..seen },
        };
        Ok(self.record(checkout, replaces))
    }

    /// Without an answer from git, the path decides. What was known stays, for when there is one.
    fn by_path(
        &self,
        site: &Site,
        seen: Checkout,
        current: Option<Checkout>,
        silence: NoAnswer,
    ) -> Result<Project, StoreError> {
        let examined = match silence {
            NoAnswer::NotAsked => Examined::Never,
            NoAnswer::TimedOut => Examined::Partly,
            NoAnswer::Failed => Examined::Fully,
        };
        let checkout = match current {
            Some(known) if silence == NoAnswer::NotAsked => return Ok(known.project()),
            Some(known) if known.git_dir.is_some() => Checkout {
                repository: known.repository.clone(),
                disk_id: known.disk_id.clone(),
                examined,
                ..continued(seen, &known)
            },
            Some(known) => Checkout { examined, ..continued(seen, &known) },
            None => Checkout { project: checkouts::unused_id(self.store, &site.folder)?, examined, ..seen },
        };
        Ok(self.record(checkout, None))
    }

    fn refresh<'c>(&self, checkouts: impl Iterator<Item = &'c Checkout>) -> Result<(), StoreError> {
        for checkout in checkouts.filter(|checkout| self.saves && !checkout.is_former) {
            let site = Site::of(&checkout.folder, &self.home);
            if site.is_place_of(checkout) && site.exists() {
                self.identify(&site, Relatives::Trust)?;
            }
        }
        Ok(())
    }

    /// In a repository, these are folders that were projects before it took them in.
    fn plain_projects_around(&self, folder: &Path, site: &Site) -> Result<Vec<ProjectId>, StoreError> {
        let mut folders: Vec<_> =
            folder.ancestors().take_while(|folder| !self.home.starts_with(folder)).collect();
        if let Some(git_dir) = &site.git_dir {
            folders.retain(|folder| folder.starts_with(&site.top));
            // The first release took some worktrees for a project apart.
            folders.extend([&*site.folder, git_dir]);
        }
        let mut ids = Vec::new();
        for folder in folders {
            for checkout in checkouts::in_folder(self.store, folder)? {
                if checkout.git_dir.is_none() && !checkout.is_former && !ids.contains(&checkout.project) {
                    ids.push(checkout.project);
                }
            }
        }
        Ok(ids)
    }

    pub(super) fn record(&self, checkout: Checkout, replaces: Option<CheckoutNumber>) -> Project {
        let sighting = Sighting { checkout, replaces };
        if self.saves { checkouts::record(self.store, sighting) } else { checkouts::put_off(sighting) }
    }
}

fn as_seen(site: &Site, examined: Examined) -> Checkout {
    let Site { folder, git_dir, .. } = site.clone();
    Checkout {
        folder,
        git_dir,
        disk_id: site.disk_id(),
        stamp: site.stamp(examined),
        examined,
        ..Checkout::default()
    }
}

/// What was `seen`, in the row of the checkout that it continues.
fn continued(mut seen: Checkout, known: &Checkout) -> Checkout {
    let knows_no_checkout = seen.git_dir.as_ref() == Some(&seen.folder);
    if knows_no_checkout && seen.git_dir == known.git_dir {
        seen.folder.clone_from(&known.folder);
    }
    if seen.examined != Examined::BeforeFirstCommit && seen.repository.root_commit.is_none() {
        seen.repository.root_commit.clone_from(&known.repository.root_commit);
    }
    Checkout { number: known.number, project: known.project.clone(), arrival: known.arrival, ..seen }
}

fn last_of(checkouts: Vec<Checkout>) -> Option<Checkout> {
    checkouts.into_iter().max_by_key(|checkout| (!checkout.is_former, checkout.number))
}
