//! Projects as the user sees and names them.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::Serialize;
use signet_harness::files;
use signet_harness::hint::Hint;
use signet_store::project::{Arrival, Checkout, Repository};
use signet_store::projects::{self, Contents};
use signet_store::{Project, ProjectId, StoreError, checkouts};

use super::finder::Finder;
use super::rules;
use super::site::Site;

#[derive(Debug, Serialize)]
pub struct Overview {
    /// The short id.
    pub id: String,
    #[serde(rename = "folder")]
    pub project: Project,
    /// Those that are present come first.
    pub folders: Vec<Folder>,
    #[serde(flatten)]
    pub repository: Repository,
    #[serde(flatten)]
    pub contents: Contents,
}

#[derive(Debug, Serialize)]
pub struct Folder {
    pub path: PathBuf,
    /// Whether a session there is in this project.
    pub present: bool,
    /// Whether it is a later clone.
    pub joined: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum NamingError {
    #[error("`{0}` is not the folder or the id of a project")]
    Unknown(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Hint for NamingError {
    fn hint(&self) -> Option<String> {
        match self {
            Self::Unknown(_) => Some("`signet project list` shows them".into()),
            Self::Store(error) => error.hint(),
        }
    }
}

impl Overview {
    pub fn is_empty(&self) -> bool {
        self.contents == Contents::default()
    }

    pub fn is_gone(&self) -> bool {
        self.folders.iter().all(|folder| !folder.present)
    }
}

impl Finder<'_> {
    /// In the order in which they were first seen, without those that are both empty and gone.
    pub fn overviews(&self) -> Result<Vec<Overview>, StoreError> {
        self.refresh_all()?;
        let mut overviews = self.all_overviews()?;
        overviews.retain(|overview| !(overview.is_empty() && overview.is_gone()));
        Ok(overviews)
    }

    /// The project that a user names by its short id, or by a folder, present or gone.
    pub fn named(&self, name: &str) -> Result<Overview, NamingError> {
        let folder = files::canonical(&self.host.resolve(name, &self.host.cwd));
        let mut overviews = self.all_overviews()?;
        if let Some(place) = overviews.iter().position(|overview| overview.id == name) {
            return Ok(overviews.swap_remove(place));
        }
        // A mistyped name must not stand for the repository around it.
        let was_seen = !checkouts::in_folder(self.store, &folder)?.is_empty();
        if name.is_empty() || !(folder.is_dir() || was_seen) {
            return Err(NamingError::Unknown(name.into()));
        }
        let project = self.project_in(&folder);
        let known = self.all_overviews()?.into_iter().find(|overview| overview.project == project);
        Ok(known.unwrap_or_else(|| Overview {
            id: project.id.short(),
            folders: vec![Folder { path: project.folder.clone(), present: true, joined: false }],
            repository: Repository::default(),
            contents: Contents::default(),
            project,
        }))
    }

    fn all_overviews(&self) -> Result<Vec<Overview>, StoreError> {
        let mut by_project = IndexMap::<ProjectId, Vec<Checkout>>::new();
        for checkout in checkouts::all(self.store)? {
            by_project.entry(checkout.project.clone()).or_default().push(checkout);
        }
        let contents = projects::contents(self.store)?;
        let mut overviews = Vec::new();
        for (id, mut checkouts) in by_project {
            checkouts.sort_by_cached_key(|checkout| (!self.leads_to(checkout), checkout.is_former));
            let mut folders: Vec<Folder> = Vec::new();
            for checkout in &checkouts {
                if folders.iter().all(|folder| folder.path != checkout.folder) {
                    let joined = checkout.arrival != Arrival::Founded;
                    folders.push(Folder {
                        path: checkout.folder.clone(),
                        present: self.leads_to(checkout),
                        joined,
                    });
                }
            }
            overviews.push(Overview {
                id: id.short(),
                project: checkouts[0].project(),
                folders,
                repository: checkouts[0].repository.clone(),
                contents: contents.get(&id).copied().unwrap_or_default(),
            });
        }
        Ok(overviews)
    }

    /// A plain folder no longer does once a repository has taken it in.
    fn leads_to(&self, checkout: &Checkout) -> bool {
        rules::is_present(checkout, &self.home)
            && Site::of(&checkout.folder, &self.home).is_place_of(checkout)
            && self.project_in(&checkout.folder).id == checkout.project
    }
}
