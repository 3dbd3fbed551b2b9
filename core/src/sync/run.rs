//! One sync, with what the store needs to know of projects, agents and settings.

use std::path::Path;

use signet_harness::files;
use signet_store::agents::Agent;
use signet_store::project::Identity;
use signet_store::sync::{self, Outcome, Surroundings};
use signet_store::{Project, StoreError};

use super::error::SyncError;
use super::membership::{self, Membership};
use crate::agents;
use crate::signet::Signet;

/// What to do while another process is syncing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    ForOthers,
    /// The other one does the same work.
    Never,
}

pub fn run(signet: &Signet, wait: Wait) -> Result<Outcome, SyncError> {
    let membership = Membership::of(signet)?.ok_or(SyncError::NotJoined)?;
    if signet.config().capture.in_doubt {
        return Err(SyncError::InDoubt);
    }
    let folder = membership::present_folder(signet, &membership)?;
    let lock = files::open_private(&membership::lock_file(signet))?;
    match wait {
        Wait::ForOthers => lock.file().lock()?,
        Wait::Never if lock.file().try_lock().is_err() => return Ok(Outcome::default()),
        Wait::Never => {}
    }
    Ok(sync::run(&signet.store, &folder, &Here { signet, membership })?)
}

struct Here<'a> {
    signet: &'a Signet,
    membership: Membership,
}

impl Surroundings for Here<'_> {
    fn project_for(&self, identity: &Identity) -> Result<Project, StoreError> {
        self.signet.git.renew();
        self.signet.projects().project_for(identity)
    }

    fn excludes(&self, folder: &Path, project: &Project) -> Result<bool, StoreError> {
        self.signet.excludes(folder, project)
    }

    fn fault_of(&self, agent: &Agent) -> Option<String> {
        agents::check(agent.clone(), self.signet.harnesses).err().map(|fault| fault.to_string())
    }

    fn refresh_projects(&self) {
        // A project that cannot be looked at is named by what was known of it.
        let _ = self.signet.projects().refresh_all();
    }

    fn carries_sessions(&self) -> bool {
        self.membership.sessions
    }

    fn settings(&self) -> String {
        // A later release may take records that this one refused.
        format!(
            "{:?} {:?} {}",
            self.membership,
            self.signet.config().capture.exclude,
            env!("CARGO_PKG_VERSION")
        )
    }
}
