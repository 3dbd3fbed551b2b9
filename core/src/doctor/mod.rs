//! Finding out why a briefing would not arrive. Nothing here changes anything, and only `live` starts a session.

mod harness;
mod jobs;
mod live;
mod mounts;
mod report;
mod stores;
mod sync;
mod workspace;

pub use live::prove;
pub use report::{Approvals, Check, ConnectorState, Finding, HarnessRow, Live, Report};

use crate::signet::Signet;

pub fn examine(signet: &Signet) -> Report {
    let mut report = Report::default();
    workspace::examine(signet, &mut report);
    stores::examine(signet, &mut report);
    sync::examine(signet, &mut report);
    jobs::examine(signet, &mut report);
    harness::examine(signet, &mut report);
    report
}
