//! Proving delivery with one real turn of each connected harness.

mod arrival;
mod turn;

use signet_harness::{Connector, Skipped};

use super::report::{ConnectorState, Live, Report};
use crate::signet::Signet;

/// Adds to the `report` of a plain check. `starting` is told each harness's title. No further turn is run once
/// the result is `unwanted`.
pub fn prove(signet: &Signet, report: &mut Report, starting: &dyn Fn(&str), unwanted: &dyn Fn() -> bool) {
    report.live.get_or_insert_default();
    let connected = report.harnesses.iter().filter(|row| row.connector != ConnectorState::Absent);
    let connected: Vec<_> = connected.map(|row| (row.id, row.version.clone())).collect();
    for (id, version) in connected {
        let Some(connector) = signet.harnesses.find(id).filter(|_| !unwanted()) else { continue };
        starting(connector.title());
        let live = prove_one(signet, connector, version.as_deref(), report, unwanted);
        report.live.get_or_insert_default().insert(id, live);
    }
}

fn prove_one(
    signet: &Signet,
    connector: &dyn Connector,
    version: Option<&str>,
    report: &mut Report,
    unwanted: &dyn Fn() -> bool,
) -> Live {
    let id = connector.id();
    let recorded = match turn::run(signet, connector, version, unwanted) {
        Ok(recorded) => recorded,
        Err(Skipped(why)) => {
            let advice = "start a session, and ask the model whether it sees `[signet active]`";
            report.note(id, format!("the live turn was skipped, because {why}"), advice);
            return Live::Skipped;
        }
    };
    if recorded.sent_own_credential() {
        let message = "it sent a credential of yours to the recording model, which kept it on this machine";
        report.note(id, message, "nothing needs doing");
    }
    match arrival::check(signet, connector, &recorded) {
        Ok(parts) => Live::Arrived { parts },
        Err(faults) => {
            for fault in faults {
                report.problem(id, format!("in a live turn, {}", fault.what), fault.fix);
            }
            Live::Failed
        }
    }
}
