//! Projects as the user sees and names them.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::Serialize;
use signet_harness::files;
use signet_harness::hint::Hint;
use signet_store::project::{Arrival, Checkout, Repository};
use signet_store::projects::{self, Contents};
use signet_store::{Project, ProjectId, StoreError, checkouts};

use super::finder::{Finder, last_of};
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
    #[error("`{name}` is only a part of the project `{project}`")]
    Part { name: String, project: String },
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Hint for NamingError {
    fn hint(&self) -> Option<String> {
        match self {
            Self::Unknown(_) => Some("`signet project list` shows them".into()),
            Self::Part { .. } => Some("name the project by its own folder".into()),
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
        if let Some(overview) = self.all_overviews()?.into_iter().find(|overview| overview.id == name) {
            return Ok(overview);
        }
        let project = self.named_by_folder(name)?;
        let known = self.all_overviews()?.into_iter().find(|overview| overview.project == project);
        Ok(known.unwrap_or_else(|| Overview {
            id: project.id.short(),
            folders: vec![Folder { path: project.folder.clone(), present: true, joined: false }],
            repository: Repository::default(),
            contents: Contents::default(),
            project,
        }))
    }

    fn named_by_folder(&self, name: &str) -> Result<Project, NamingError> {
        if name.is_empty() {
            return Err(NamingError::Unknown(name.into()));
        }
        let folder = files::canonical(&self.host.resolve(name, &self.host.cwd));
        let site = Site::of(&folder, &self.home);
        let is_top = folder.is_dir()
            && site.top == folder
            && (site.knows_main_checkout() || folder.join(".git").exists());
        if is_top {
            // Naming a folder does not make it a project.
            let unsaved = Finder::new(self.host, self.store, self.git).without_saving().project_in(&folder);
            let is_known = !checkouts::of_project(self.store, &unsaved.id)?.is_empty();
            return Ok(if is_known { self.project_in(&folder) } else { unsaved });
        }
        // What is erased or merged must never be the repository around the folder that was named.
        match last_of(checkouts::in_folder(self.store, &folder)?) {
            Some(checkout) => Ok(checkout.project()),
            None if folder.is_dir() => {
                Err(NamingError::Part { name: name.into(), project: self.host.show(&site.folder) })
            }
            None => Err(NamingError::Unknown(name.into())),
        }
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
                    let joined = matches!(checkout.arrival, Arrival::JustJoined | Arrival::Joined);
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

    /// Whether a session in the checkout's folder is in its project. That ends for a plain folder when a
    /// repository takes it in.
    fn leads_to(&self, checkout: &Checkout) -> bool {
        rules::is_present(checkout, &self.home)
            && Site::of(&checkout.folder, &self.home).is_place_of(checkout)
            && self.project_in(&checkout.folder).id == checkout.project
    }
}
