//! Handing a turn to the store.

use super::live;
use crate::connector::{Connector, EntryKind, Transcript};
use crate::store::StoreError;
use crate::{Caller, Role, Signet, sessions};

pub(super) fn run(
    signet: &Signet,
    connector: &dyn Connector,
    caller: &Caller,
    mut transcript: Transcript,
) -> Result<(), StoreError> {
    let config = signet.config();
    let is_excluded = config.capture.excludes(&caller.cwd, caller.project.root());
    if config.capture.enabled && !is_excluded && caller.role <= Role::Worker {
        forget_guests(signet, caller, &mut transcript)?;
        sessions::capture(signet, connector, caller, transcript)?;
    }
    // A setting that could not be read may have been a longer `keepDays`.
    if config.faults.is_empty() { sessions::expire(signet) } else { Ok(()) }
}

/// The summary of a session that guests have shared repeats what they said, so a digest stands in.
fn forget_guests(signet: &Signet, caller: &Caller, transcript: &mut Transcript) -> Result<(), StoreError> {
    let Transcript::Entries(entries) = transcript else { return Ok(()) };
    for entry in entries {
        if let EntryKind::Compaction { summary } = &mut entry.kind
            && live::has_had_guests(signet.store()?, caller)?
        {
            *summary = None;
        }
    }
    Ok(())
}
