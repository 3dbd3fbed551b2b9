//! From a folder to its project. A known folder costs a look-up; git is asked only of a new or a changed one.

use std::path::{Path, PathBuf};

use signet_harness::files;
use signet_harness::host::Host;
use signet_store::memory::MemoryError;
use signet_store::project::Checkout;
use signet_store::{Project, ProjectId, Store, StoreError, checkouts, projects};

use super::git::Git;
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
pub(super) enum Relatives {
    Refresh,
    Trust,
}

impl<'a> Finder<'a> {
    pub fn new(host: &'a Host, store: &'a Store, git: &'a Git) -> Self {
        let saves = !host.is_bypassed && host.live_check().is_none();
        Self { host, store, git, home: files::canonical(&host.home), saves }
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

    pub fn is_in_repository(&self, folder: &Path) -> bool {
        Site::of(&files::canonical(folder), &self.home).git_dir.is_some()
    }

    /// Brings up to date every checkout that is still in its place.
    pub fn refresh_all(&self) -> Result<(), StoreError> {
        self.refresh(&checkouts::all(self.store)?)
    }

    fn identify_folder(&self, folder: &Path, site: &Site) -> Result<Project, StoreError> {
        if !folder.is_dir()
            && let Some(last) = last_of(checkouts::in_folder(self.store, folder)?)
        {
            return Ok(last.project());
        }
        self.identify(site, Relatives::Refresh)
    }

    pub(super) fn identify(&self, site: &Site, relatives: Relatives) -> Result<Project, StoreError> {
        let seen_here = self.seen_at(site)?;
        if !site.exists()
            && let Some(last) = last_of(seen_here.clone())
        {
            return Ok(last.project());
        }
        let current = || seen_here.iter().filter(|checkout| !checkout.is_former);
        let current = current().find(|checkout| checkout.git_dir.is_some()).or(current().next());
        let project = match (current, &site.git_dir) {
            (Some(checkout), _) if self.is_up_to_date(checkout, site) => checkout.project(),
            (_, Some(git_dir)) => self.place_repository(site, git_dir, current, relatives)?,
            (_, None) => self.place_plain_folder(site, current)?,
        };
        // A hook has no time for it. Until it is done, their memories are seen as those of a folder above.
        if self.saves && !self.git.is_hurried() {
            let _ = self.take_in_worktrees(site, &project);
        }
        Ok(project)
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

    /// In a repository, these are folders that were projects before it took them in.
    fn plain_projects_around(&self, folder: &Path, site: &Site) -> Result<Vec<ProjectId>, StoreError> {
        let mut folders: Vec<_> =
            folder.ancestors().take_while(|folder| !self.home.starts_with(folder)).collect();
        if let Some(git_dir) = &site.git_dir {
            folders.retain(|folder| folder.starts_with(&site.top));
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

    /// The first release took some worktrees for a project apart from their checkout's.
    fn take_in_worktrees(&self, site: &Site, project: &Project) -> Result<(), MemoryError> {
        let Some(git_dir) = site.git_dir.as_ref().filter(|git_dir| !git_dir.ends_with(".git")) else {
            return Ok(());
        };
        let is_apart = |checkout: &Checkout| {
            checkout.git_dir.is_none() && !checkout.is_former && checkout.project != project.id
        };
        for folder in [git_dir, &project.folder] {
            if let Some(apart) = checkouts::in_folder(self.store, folder)?.into_iter().find(is_apart) {
                projects::merge(self.store, &apart.project(), project)?;
            }
        }
        Ok(())
    }
}

/// The one that is there now, or else the latest.
pub(super) fn last_of(mut checkouts: Vec<Checkout>) -> Option<Checkout> {
    checkouts.sort_by_key(|checkout| !checkout.is_former);
    checkouts.pop()
}
