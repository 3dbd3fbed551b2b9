//! Removing an agent.

use super::Warning;
use crate::agents::{self, AgentError};
use crate::heartbeat;
use crate::signet::Signet;

/// Warns of each heartbeat job that needs it.
pub fn remove_agent(signet: &Signet, name: &str) -> Result<Vec<Warning>, AgentError> {
    agents::remove(&signet.store, name)?;
    let mut warnings = Vec::new();
    for job in heartbeat::jobs(signet).into_iter().flatten().flatten() {
        if job.agent.is_some_and(|agent| agent.eq_ignore_ascii_case(name)) {
            let message =
                format!("the job `{}` in `heartbeat.json` names that agent, so it cannot run", job.name);
            warnings.push(Warning { message, hint: None });
        }
    }
    Ok(warnings)
}
