//! The shared folder, and the machines in it.

use super::Report;
use crate::signet::Signet;
use crate::sync::{self, Membership, SyncError};

pub(super) fn examine(signet: &Signet, report: &mut Report) {
    let described = describe(signet, report);
    if let Some(Some(state)) = report.attempt("sync", described) {
        report.check("sync", state);
    }
}

fn describe(signet: &Signet, report: &mut Report) -> Result<Option<String>, SyncError> {
    let Some(membership) = Membership::of(signet)? else { return Ok(None) };
    // Its machines are listed even if it is missing.
    report.attempt("sync", sync::present_folder(signet, &membership));
    Ok(Some(format!(
        "{}; {}",
        signet.host.show(&membership.folder),
        sync::machine_lines(signet, &membership)?.join("; ")
    )))
}
