//! Finding out why a briefing would not arrive. Nothing here changes anything.

mod harness;
mod mounts;
mod report;
mod stores;
mod workspace;

use crate::signet::Signet;

pub use report::{Approvals, Check, ConnectorState, Finding, HarnessRow, Report};

pub fn examine(signet: &Signet) -> Report {
    let mut report = Report::default();
    workspace::examine(signet, &mut report);
    stores::examine(signet, &mut report);
    harness::examine(signet, &mut report);
    report
}
