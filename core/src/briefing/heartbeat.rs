//! The jobs of `heartbeat.json`.

use super::request::Request;
use crate::heartbeat::{self, Job};
use crate::prompt::ProviderError;

pub(super) fn jobs(request: &Request) -> Result<String, ProviderError> {
    let line = |job: Job| format!("\n- {} ({}, {}): {}", job.name, job.state(), job.schedule, job.preview());
    let jobs = heartbeat::jobs(request.signet)?.into_iter().filter_map(|job| request.or_report(job));
    let lines: String = jobs.map(line).collect();
    Ok(if lines.is_empty() {
        lines
    } else {
        format!("Scheduled jobs, kept in the workspace's heartbeat.json:{lines}")
    })
}
