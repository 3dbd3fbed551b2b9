//! Erasing for good, and saying how far that reached.

use signet_harness::hint::Hint;
use signet_harness::host::Host;
use signet_store::erasure::{self, Remains};
use signet_store::memory::MemoryError;
use signet_store::sessions::{self, SessionError};
use signet_store::sync::machines_holding;
use signet_store::{MemoryId, View};

use crate::capture;
use crate::signet::Signet;
use crate::sync::{self, Membership, SyncError, Wait};

pub struct Erased {
    /// What went, as it is named in a sentence.
    pub what: String,
    pub remains: Remains,
    pub shared_copy: SharedCopy,
}

/// What became of erased text in the folder through which machines sync.
pub enum SharedCopy {
    /// This machine does not sync.
    Absent,
    /// It has left this machine's files, and is still in those of the machines with these names.
    Removed {
        holders: Vec<String>,
    },
    Stays(SyncError),
}

#[derive(Debug, thiserror::Error)]
pub enum ErasureError {
    #[error(transparent)]
    Memory(#[from] MemoryError),
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error(transparent)]
    Sync(#[from] SyncError),
    /// The store's rows are gone, but a copy that should have gone with them is not.
    #[error("{0}")]
    Unfinished(String),
}

impl Hint for ErasureError {
    fn hint(&self) -> Option<String> {
        match self {
            Self::Memory(error) => error.hint(),
            Self::Session(error) => error.hint(),
            Self::Sync(error) => error.hint(),
            Self::Unfinished(_) => Some("once that is mended, erase it again by Signet's id".into()),
        }
    }
}

/// Erases memories with their history.
pub fn purge(signet: &Signet, view: &View, ids: &[MemoryId]) -> Result<Erased, ErasureError> {
    let remains = erasure::purge_memories(&signet.store, view, ids)?;
    let ids: Vec<&str> = ids.iter().map(|id| &**id).collect();
    Ok(Erased { what: ids.join(", "), remains, shared_copy: SharedCopy::remove(signet, &ids)? })
}

/// Erases a session with its subagents. `id` is Signet's or the harness's.
pub fn erase_session(signet: &Signet, view: &View, id: &str) -> Result<Erased, ErasureError> {
    // In another project, it may have yet to be taken in. Some other session's fault must not stop this.
    let _ = capture::catch_up_everywhere(signet);
    let own_id = sessions::get(&signet.store, view, id).map_or(id.into(), |session| session.id);
    let remains = erasure::forget_session(&signet.store, view, id)?;
    Ok(Erased { what: id.into(), remains, shared_copy: SharedCopy::remove(signet, &[&own_id])? })
}

impl Erased {
    /// "Erased" is said only when no copy is left.
    pub fn lines(&self, host: &Host) -> Vec<String> {
        let Self { what, remains, .. } = self;
        let mut lines = vec![if remains.is_empty() {
            format!("Erased {what}.")
        } else if remains.already_removed {
            format!(
                "Memory {what} was already removed. Its text is no longer known, so only its id was looked for."
            )
        } else {
            format!("Removed {what} from the store, but copies of its text remain.")
        }];
        for session in &remains.sessions {
            lines.push(format!(
                "A captured turn of session {session} holds it: `signet session forget {session} --all-projects`"
            ));
        }
        for copy in &remains.copies {
            lines
                .push(format!("`{}` holds it: delete that file when you no longer need it", host.show(copy)));
        }
        lines
    }

    /// Fails if a copy that should have gone is left.
    pub fn check(&self) -> Result<(), ErasureError> {
        match self.remains.failures.as_slice() {
            [] => Ok(()),
            failures => Err(ErasureError::Unfinished(failures.join("\n"))),
        }
    }
}

impl SharedCopy {
    /// Syncs at once, which takes what was just erased out of this machine's files. Without `ids` to look for,
    /// any other machine may hold it.
    pub fn remove(signet: &Signet, ids: &[&str]) -> Result<Self, SyncError> {
        let Some(membership) = Membership::of(signet)? else { return Ok(Self::Absent) };
        if let Err(fault) = sync::run(signet, Wait::ForOthers) {
            return Ok(Self::Stays(fault));
        }
        if ids.is_empty() {
            return Ok(Self::Removed { holders: vec!["your other machines".into()] });
        }
        let (folder, mut holders) = (sync::folder(signet, &membership)?, Vec::new());
        for id in ids {
            let mut further = machines_holding(&folder, id)?;
            further.retain(|name| !holders.contains(name));
            holders.extend(further);
        }
        Ok(Self::Removed { holders })
    }

    pub fn describe(&self) -> Option<String> {
        Some(match self {
            Self::Absent => return None,
            Self::Removed { holders } if holders.is_empty() => "It has left the shared folder too.".into(),
            Self::Removed { holders } => format!(
                "It has left this machine's files in the shared folder. It leaves those of {} once each has synced.",
                holders.join(", ")
            ),
            Self::Stays(fault) => format!("the shared folder holds it until the next sync: {fault}"),
        })
    }
}
