//! Finding here the project that an export from another home names.

use std::path::Path;

use signet_harness::files;
use signet_store::project::{Checkout, Identity, Repository};
use signet_store::{Project, ProjectId, StoreError, checkouts};

use super::finder::Finder;
use super::rules;

impl Finder<'_> {
    /// A repository that is not on this machine gets a project that waits for it to be cloned.
    pub fn project_for(&self, identity: &Identity) -> Result<Project, StoreError> {
        let folder = files::canonical(&self.host.resolve(&identity.folder, &self.host.cwd));
        let in_that_folder = self.project_in(&folder);
        let exported = &identity.repository;
        if !exported.is_known() {
            return Ok(in_that_folder);
        }
        let known = checkouts::all(self.store)?;
        let same_place = known.iter().find(|checkout| lies_in(checkout, &folder, exported));
        if let Some(checkout) = same_place.or(known.iter().find(|checkout| self.is_copy(checkout, exported)))
        {
            return Ok(checkout.project());
        }
        // A plain folder is saved only with its first row.
        let taken = if folder.is_dir() { in_that_folder.id } else { ProjectId::default() };
        let (project, repository) = (checkouts::id_unlike(self.store, &folder, &taken)?, exported.clone());
        Ok(self.record(
            Checkout { project, folder, is_former: true, repository, ..Checkout::default() },
            Vec::new(),
        ))
    }

    /// The exported repository cannot be asked anything, so only what is written down counts.
    fn is_copy(&self, checkout: &Checkout, exported: &Repository) -> bool {
        let ours = &checkout.repository;
        if ours.origin != exported.origin {
            return false;
        }
        if ours.origin.is_some() {
            return ours.root_commit.is_none()
                || exported.root_commit.is_none()
                || ours.root_commit == exported.root_commit;
        }
        // Two exported projects may have one root, so one that only waits is no match.
        ours == exported && rules::is_present(checkout, &self.home)
    }
}

/// Whether the checkout is the exported repository, in the folder that the export names.
fn lies_in(checkout: &Checkout, folder: &Path, exported: &Repository) -> bool {
    let ours = &checkout.repository;
    let was_never_described = !checkout.is_former && checkout.git_dir.is_some() && !ours.is_known();
    let has_other_origin =
        ours.origin.is_some() && exported.origin.is_some() && ours.origin != exported.origin;
    checkout.folder == folder
        && (was_never_described || (rules::are_related(ours, exported) && !has_other_origin))
}
