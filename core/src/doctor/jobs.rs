//! The heartbeat jobs, which run with nobody watching.

use signet_store::heartbeats::RunResult;

use super::Report;
use crate::heartbeat;
use crate::signet::Signet;

/// A job that cannot be read is a fault of the briefing's, and is reported with those.
pub(super) fn examine(signet: &Signet, report: &mut Report) {
    for job in heartbeat::jobs(signet).into_iter().flatten().flatten() {
        let fix = "mend the job in `heartbeat.json`";
        match job.check(signet) {
            Err(bad) if job.enabled => report.problem("heartbeat", bad.to_string(), fix),
            Err(bad) => report.note("heartbeat", bad.to_string(), format!("{fix} before you enable it")),
            Ok(()) => {}
        }
        if job.enabled
            && let Ok(Some(RunResult::Failed(why))) = heartbeat::last_result(&signet.store, &job)
        {
            report.problem(
                "heartbeat",
                format!("the last run of the job `{}` failed: {why}", job.name),
                format!("`signet heartbeat run {:?}` tries it again, and shows its output", job.name),
            );
        }
    }
}
