//! What one sync knows while it runs.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use signet_harness::text::counted;

use super::folder::Folder;
use crate::agents::Agent;
use crate::error::StoreError;
use crate::ids::ProjectId;
use crate::project::{Identity, Project};
use crate::store::Store;

/// What a sync needs to know that the store does not. None of it is asked within a transaction.
pub trait Surroundings {
    /// The project here that another machine names so.
    fn project_for(&self, identity: &Identity) -> Result<Project, StoreError>;

    fn excludes(&self, folder: &Path, project: &Project) -> Result<bool, StoreError>;

    /// Why an agent that arrives could not have been added here, if so.
    fn fault_of(&self, agent: &Agent) -> Option<String>;

    /// Called before changes are recorded, which name their projects by what is known of those.
    fn refresh_projects(&self);

    fn carries_sessions(&self) -> bool;

    /// Differs whenever the answers above could.
    fn settings(&self) -> String;
}

#[derive(Debug, Default)]
pub struct Outcome {
    /// Records that brought something new.
    pub received: usize,
    pub files_written: usize,
    /// A sentence for each file that was passed over, in whole or in part.
    pub faults: Vec<String>,
}

impl Outcome {
    pub fn describe(&self) -> String {
        if self.received == 0 && self.files_written == 0 {
            return "Nothing was new.".into();
        }
        let received = counted(self.received, "change", "changes");
        format!("Took in {received}, and wrote {}.", counted(self.files_written, "file", "files"))
    }
}

pub(super) struct Sync<'a> {
    pub store: &'a Store,
    pub folder: &'a Folder,
    pub surroundings: &'a dyn Surroundings,
    pub projects: HashMap<Identity, Project>,
    pub excluded: HashMap<ProjectId, bool>,
    /// The names of the files whose records are in the store.
    pub taken: HashSet<String>,
    /// Erased text lingers in the snapshot and the write-ahead log until those are renewed.
    pub has_erased: bool,
    pub outcome: Outcome,
}

impl Sync<'_> {
    pub fn project_for(&mut self, identity: &Identity) -> Result<Project, StoreError> {
        if let Some(project) = self.projects.get(identity) {
            return Ok(project.clone());
        }
        let project = self.surroundings.project_for(identity)?;
        self.projects.insert(identity.clone(), project.clone());
        Ok(project)
    }

    pub fn excludes(&mut self, project: &Project) -> Result<bool, StoreError> {
        if let Some(is_excluded) = self.excluded.get(&project.id) {
            return Ok(*is_excluded);
        }
        let is_excluded = self.surroundings.excludes(&project.folder, project)?;
        self.excluded.insert(project.id.clone(), is_excluded);
        Ok(is_excluded)
    }
}
