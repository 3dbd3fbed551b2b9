//! An excluded folder excludes the projects in it, wherever else they lie.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

use signet_harness::files;
use signet_store::project::{Checkout, Examined, Repository};
use signet_store::{Project, StoreError, checkouts};

use super::finder::Finder;
use super::git;
use super::site::Site;

/// How far an excluded folder is searched for repositories in which no session has run.
const DEEPEST: usize = 3;
const MOST_FOLDERS: usize = 2_000;
/// A repository that was cloned from a folder inside itself would lead on for ever.
const MOST_SOURCES: usize = 32;

impl Finder<'_> {
    /// Whether the `excluded` folders, which are canonical, hold for a session in `folder`, which is in `project`.
    pub fn excludes(
        &self,
        excluded: &[PathBuf],
        folder: &Path,
        project: &Project,
    ) -> Result<bool, StoreError> {
        if excluded.is_empty() {
            return Ok(false);
        }
        Exclusions { finder: self, folders: excluded }.cover_within(
            &files::canonical(folder),
            project,
            &mut HashSet::new(),
        )
    }
}

struct Exclusions<'a> {
    finder: &'a Finder<'a>,
    folders: &'a [PathBuf],
}

impl Exclusions<'_> {
    /// `sources` are the folders that something was cloned from, and that have been looked at.
    fn cover_within(
        &self,
        folder: &Path,
        project: &Project,
        sources: &mut HashSet<PathBuf>,
    ) -> Result<bool, StoreError> {
        if self.contain(folder) || self.contain(&project.folder) {
            return Ok(true);
        }
        // A folder is excluded wherever something that encloses it is: a repository, or a plain project.
        for top in folder.ancestors().take_while(|top| *top != self.finder.home) {
            let known = match Site::of_worktree(top, &self.finder.home) {
                Some(site) if site.folder == project.folder => self.checkouts_of(project)?,
                Some(_) => self.checkouts_of(&self.finder.project_in(top))?,
                None => self.plain_checkouts_of(top)?,
            };
            if self.cover_part_of(&known, folder.strip_prefix(top).unwrap_or(folder), sources)? {
                return Ok(true);
            }
        }
        // Its folder may be gone, and then encloses nothing.
        self.cover_part_of(&self.checkouts_of(project)?, Path::new(""), sources)
    }

    /// Whether `part`, a path below each of one project's checkouts, is excluded in any copy of it.
    fn cover_part_of(
        &self,
        known: &[Checkout],
        part: &Path,
        sources: &mut HashSet<PathBuf>,
    ) -> Result<bool, StoreError> {
        for checkout in known {
            if self.contain(&checkout.folder.join(part)) {
                return Ok(true);
            }
            let cloned_from =
                checkout.repository.origin.as_ref().map(Path::new).filter(|origin| origin.is_absolute());
            if let Some(source) = cloned_from.map(|origin| origin.join(part))
                && sources.len() < MOST_SOURCES
                && sources.insert(source.clone())
                && self.cover_within(&source, &self.finder.project_in(&source), sources)?
            {
                return Ok(true);
            }
        }
        match known.iter().find(|checkout| checkout.git_dir.is_some()) {
            Some(repository) => self.hold_a_copy(repository, known, part),
            None => Ok(false),
        }
    }

    /// Whether they hold a copy that the project does not know of, since no session has run in it.
    fn hold_a_copy(
        &self,
        repository: &Checkout,
        known: &[Checkout],
        part: &Path,
    ) -> Result<bool, StoreError> {
        let Finder { store, home, saves, .. } = self.finder;
        for folder in self.folders {
            if self.is_excluded_copy(&Site::of(folder, home), known, part)? {
                return Ok(true);
            }
        }
        // The search takes too long for every hook. A clone that comes later counts once it is used.
        if checkouts::were_searched(store, &repository.project, self.folders)? {
            return Ok(false);
        }
        for site in self.folders.iter().flat_map(|folder| repositories_below(folder, home)) {
            if self.is_excluded_copy(&site, known, part)? {
                return Ok(true);
            }
        }
        if *saves {
            // If this fails, the next hook searches again.
            let _ = checkouts::note_search(store, &repository.project, self.folders);
        }
        Ok(false)
    }

    /// Fails where git had no time to tell.
    fn is_excluded_copy(&self, site: &Site, known: &[Checkout], part: &Path) -> Result<bool, StoreError> {
        let Some(git_dir) = site.git_dir.as_ref().filter(|_| self.contain(&site.top.join(part))) else {
            return Ok(false);
        };
        for checkout in known {
            let ours = &checkout.repository;
            if site.is_place_of(checkout) {
                return Ok(true);
            }
            if ours.is_known() && git::may_have_origin(git_dir, ours.origin.as_deref()) {
                let theirs = self.repository_at(site)?;
                if theirs.origin == ours.origin && (ours.origin.is_some() || theirs == *ours) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn repository_at(&self, site: &Site) -> Result<Repository, StoreError> {
        let known = self.checkouts_of(&self.finder.project_in(&site.top))?;
        match known.into_iter().rfind(|checkout| site.is_place_of(checkout) && !checkout.is_former) {
            Some(checkout) if checkout.repository.is_known() || checkout.examined != Examined::Partly => {
                Ok(checkout.repository)
            }
            _ => Err(StoreError::UnknownProject),
        }
    }

    fn checkouts_of(&self, project: &Project) -> Result<Vec<Checkout>, StoreError> {
        if project.is_unknown() {
            return Err(StoreError::UnknownProject);
        }
        let mut known = checkouts::of_project(self.finder.store, &project.id)?;
        known.extend(project.unsaved.as_ref().map(|sighting| sighting.checkout.clone()));
        Ok(known)
    }

    /// All folders of the plain project in `folder`, if it is one.
    fn plain_checkouts_of(&self, folder: &Path) -> Result<Vec<Checkout>, StoreError> {
        let in_folder = checkouts::in_folder(self.finder.store, folder)?;
        match in_folder.iter().find(|checkout| checkout.git_dir.is_none() && !checkout.is_former) {
            Some(plain) => checkouts::of_project(self.finder.store, &plain.project),
            None => Ok(Vec::new()),
        }
    }

    fn contain(&self, path: &Path) -> bool {
        self.folders.iter().any(|excluded| path.starts_with(excluded))
    }
}

fn repositories_below(folder: &Path, home: &Path) -> Vec<Site> {
    let (mut found, mut waiting, mut visited) = (Vec::new(), VecDeque::from([(folder.to_owned(), 1)]), 0);
    while let Some((parent, depth)) = waiting.pop_front() {
        for entry in fs_err::read_dir(parent).into_iter().flatten().flatten() {
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                continue;
            }
            visited += 1;
            if visited > MOST_FOLDERS {
                return found;
            }
            match Site::of_worktree(&entry.path(), home) {
                Some(site) => found.push(site),
                None if depth < DEEPEST => waiting.push_back((entry.path(), depth + 1)),
                None => {}
            }
        }
    }
    found
}
