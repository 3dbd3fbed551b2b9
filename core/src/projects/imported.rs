//! Finding here the project that an export from another home names.

use signet_store::project::{Checkout, Identity, Repository};
use signet_store::{Project, StoreError, checkouts};

use signet_harness::files;

use super::finder::Finder;
use super::rules;

impl Finder<'_> {
    /// A repository that is not on this machine gets a project that waits for it to be cloned.
    pub fn project_for(&self, identity: &Identity) -> Result<Project, StoreError> {
        let folder = files::canonical(&self.host.resolve(&identity.folder, &self.host.cwd));
        let in_that_folder = self.project_in(&folder);
        if !identity.repository.is_known() {
            return Ok(in_that_folder);
        }
        let all = checkouts::all(self.store)?;
        let matching = all.iter().filter(|checkout| {
            let is_in_that_folder = checkout.folder == folder;
            let was_never_described =
                !checkout.is_former && checkout.git_dir.is_some() && !checkout.repository.is_known();
            if is_in_that_folder && (was_never_described || checkout.repository == identity.repository) {
                return true;
            }
            match (&checkout.repository.origin, &identity.repository.origin) {
                (Some(ours), Some(theirs)) => {
                    ours == theirs
                        && (is_in_that_folder || may_share_root(&checkout.repository, &identity.repository))
                }
                // Two exported projects may have one root, so one that only waits is no match.
                (None, None) => {
                    rules::are_related(&checkout.repository, &identity.repository)
                        && rules::is_present(checkout, &self.home)
                }
                _ => is_in_that_folder && rules::are_related(&checkout.repository, &identity.repository),
            }
        });
        if let Some(checkout) =
            matching.min_by_key(|checkout| (checkout.folder != folder, checkout.is_former))
        {
            return Ok(checkout.project());
        }
        let project = checkouts::unused_id(self.store, &folder)?;
        let repository = identity.repository.clone();
        Ok(self
            .record(Checkout { project, folder, is_former: true, repository, ..Checkout::default() }, None))
    }
}

fn may_share_root(a: &Repository, b: &Repository) -> bool {
    a.root_commit.is_none() || b.root_commit.is_none() || a.root_commit == b.root_commit
}
