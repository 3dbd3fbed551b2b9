//! Which project a folder was when a past session ran in it.

use std::path::Path;

use jiff::Timestamp;
use signet_harness::{PastSession, files};
use signet_store::project::{Checkout, Identity, Repository};
use signet_store::{Project, StoreError, checkouts};

use super::finder::Finder;
use super::origin;
use super::site::Site;

impl Finder<'_> {
    /// The folder's project of today, unless something shows that another repository lay there.
    pub fn project_of(&self, session: &PastSession) -> Result<Project, StoreError> {
        self.git.renew();
        let folder = files::canonical(&session.cwd);
        let (site, today) = (Site::of(&folder, &self.home), self.project_in(&folder));
        if today.is_unknown() {
            return Err(StoreError::UnknownProject);
        }
        let mut known = checkouts::of_project(self.store, &today.id)?;
        known.extend(today.unsaved.as_ref().map(|sighting| sighting.checkout.clone()));
        let origin = session.remote.as_deref().map(|remote| origin::normalise(remote, &site.folder));
        if origin.is_some() && known.iter().any(|checkout| checkout.repository.origin == origin) {
            return Ok(today);
        }

        let here = known.iter().rfind(|checkout| site.is_place_of(checkout));
        let is_another = match (&site.git_dir, here.map(|checkout| &checkout.repository)) {
            (Some(git_dir), Some(repository)) if repository.is_known() => {
                self.differs(session, origin.as_deref(), &site, git_dir, repository)
            }
            // Nothing is known of the repository of today.
            (Some(_), _) => false,
            (None, _) => origin.is_some(),
        };
        if is_another && origin.is_some() {
            let repository = Repository { origin, root_commit: None };
            return self.project_for(&Identity {
                folder: site.folder.display().to_string(),
                repository,
                id: None,
            });
        }
        let mut earlier = checkouts::in_folder(self.store, &site.folder)?;
        earlier.retain(|checkout| checkout.is_former && checkout.project != today.id);
        if session.commit.is_some() {
            // A harness that names a commit would have named the remote too, or else names the root.
            earlier
                .retain(|it| it.repository.origin.is_none() || it.repository.root_commit == session.commit);
        }
        match earlier.pop() {
            Some(earlier) if is_another || (session.commit.is_none() && is_newer(&site, session)) => {
                Ok(earlier.project())
            }
            None if is_another => {
                let project = checkouts::id_unlike(self.store, &site.folder, &today.id)?;
                let former =
                    Checkout { project, folder: site.folder, is_former: true, ..Checkout::default() };
                Ok(self.record(former, Vec::new()))
            }
            _ => Ok(today),
        }
    }

    /// Whether the session's repository was another than the one at `site`, whose origin is not the session's.
    fn differs(
        &self,
        session: &PastSession,
        origin: Option<&str>,
        site: &Site,
        git_dir: &Path,
        today: &Repository,
    ) -> bool {
        if self.git.has_commit(self.host, git_dir, session.commit.as_deref()) {
            return false;
        }
        if let Some(origin) = origin {
            let history = self.git.history(self.host, git_dir, &site.folder);
            return !history.is_ok_and(|history| history.remotes.iter().any(|remote| remote == origin));
        }
        let Some(root) = &today.root_commit else { return false };
        if session.commit.is_some() {
            return true;
        }
        // A new clone of the same repository is newer too, but its history is not.
        is_newer(site, session) && self.git.commit_time(self.host, git_dir, root) > Some(session.changed)
    }
}

/// Whether the folder was made after the session had ended.
fn is_newer(site: &Site, session: &PastSession) -> bool {
    let created = site.folder.metadata().and_then(|folder| folder.created()).ok();
    created.and_then(|time| Timestamp::try_from(time).ok()) > Some(session.changed)
}
