//! An excluded folder excludes the projects in it, wherever else they lie.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use signet_harness::files;
use signet_store::project::Checkout;
use signet_store::{Project, StoreError, checkouts};

use super::finder::Finder;
use super::site::Site;

/// How far an excluded folder is searched for repositories in which no session has run.
const DEEPEST: usize = 3;
const MOST_FOLDERS: usize = 2_000;

impl Finder<'_> {
    /// Whether a session in `folder`, which is in `project`, falls under one of the canonical `excluded` folders.
    pub fn is_excluded(
        &self,
        excluded: &[PathBuf],
        folder: &Path,
        project: &Project,
    ) -> Result<bool, StoreError> {
        if excluded.is_empty() {
            return Ok(false);
        }
        let is_within = |path: &Path| excluded.iter().any(|excluded| path.starts_with(excluded));
        let folder = files::canonical(folder);
        if is_within(&folder) || is_within(&project.folder) {
            return Ok(true);
        }
        if project.is_unknown() {
            return Err(StoreError::UnknownProject);
        }
        let mut known = checkouts::of_project(self.store, &project.id)?;
        known.extend(project.unsaved.as_ref().map(|sighting| sighting.checkout.clone()));
        let site = Site::of(&folder, &self.home);
        let within_checkout = folder.strip_prefix(&site.top).unwrap_or(Path::new(""));
        for checkout in &known {
            // An excluded part of a repository is excluded in each of its checkouts.
            let was_cloned_from_there =
                checkout.repository.origin.as_ref().is_some_and(|origin| is_within(Path::new(origin)));
            if is_within(&checkout.folder.join(within_checkout)) || was_cloned_from_there {
                return Ok(true);
            }
        }
        if known.iter().all(|checkout| checkout.git_dir.is_none()) {
            return Ok(false);
        }
        let is_excluded_copy = |site: &Site| {
            is_within(&site.top.join(within_checkout))
                && known
                    .iter()
                    .any(|checkout| site.is_place_of(checkout) || self.shares_origin(site, checkout))
        };
        if excluded.iter().any(|excluded| is_excluded_copy(&Site::of(excluded, &self.home))) {
            return Ok(true);
        }
        // The search takes too long for every hook. A clone that comes later counts once it is used.
        if checkouts::were_searched(self.store, &project.id, excluded)? {
            return Ok(false);
        }
        if excluded
            .iter()
            .flat_map(|excluded| repositories_below(excluded, &self.home))
            .any(|site| is_excluded_copy(&site))
        {
            return Ok(true);
        }
        if self.saves {
            // If this fails, the next hook searches again.
            let _ = checkouts::note_search(self.store, &project.id, excluded);
        }
        Ok(false)
    }

    fn shares_origin(&self, site: &Site, checkout: &Checkout) -> bool {
        let (Some(origin), Some(git_dir)) = (&checkout.repository.origin, &site.git_dir) else {
            return false;
        };
        // Git is asked only where the repository's name occurs in the configuration.
        let name = origin.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
        let config = files::read_text(&git_dir.join("config")).ok().flatten().unwrap_or_default();
        if !config.to_lowercase().contains(&name) {
            return false;
        }
        let project = self.project_in(&site.top);
        let theirs = match project.unsaved {
            Some(sighting) => vec![sighting.checkout],
            None => checkouts::of_project(self.store, &project.id).unwrap_or_default(),
        };
        // Where git gave no answer, the name is all there is to go by.
        let mut theirs = theirs.iter().filter(|theirs| site.is_place_of(theirs) && !theirs.is_former);
        theirs
            .all(|theirs| !theirs.repository.is_known() || theirs.repository.origin.as_ref() == Some(origin))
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
