//! `signet doctor`.

use signet_core::Signet;
use signet_core::doctor::{self, Finding, HarnessRow, Report};
use signet_harness::text;

use crate::failure::{Failure, Outcome};
use crate::output;

/// Check that each harness gets its briefing, and say how to mend what does not
#[derive(clap::Args)]
#[command(after_help = "It changes nothing, and exits 1 if it finds a problem.

Examples:
  signet doctor
  signet doctor --json | jq .problems")]
pub struct Args {
    /// Print {harnesses, checks, problems, notes}
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, signet: &Signet) -> Outcome {
        let report = doctor::examine(signet);
        if self.json { output::json(&report) } else { print(signet, &report) }?;
        if report.problems.is_empty() { Ok(()) } else { Err(Failure::Exit(1)) }
    }
}

fn print(signet: &Signet, report: &Report) -> Outcome {
    let row = |row: &HarnessRow| {
        let briefed = row
            .last_briefed
            .as_ref()
            .map(|it| format!("{} by {}", signet.host.clock.show_time(it.at), it.detail));
        [
            Some(row.id),
            Some(if row.found { "yes" } else { "no" }),
            row.version.as_deref(),
            Some(row.connector.into()),
            row.approvals.map(Into::into),
            row.instructions.as_deref(),
            briefed.as_deref(),
        ]
        .map(|cell| cell.unwrap_or("-").to_owned())
    };
    let heading = ["HARNESS", "FOUND", "VERSION", "CONNECTOR", "APPROVALS", "AGENTS.MD", "LAST BRIEFED"];
    output::table(heading, &report.harnesses.iter().map(row).collect::<Vec<_>>())?;
    output::line("")?;
    report
        .checks
        .iter()
        .try_for_each(|check| output::line(format_args!("{:15}{}", check.subject, check.state)))?;
    output::line("")?;
    for Finding { subject, message, fix } in &report.notes {
        output::line(format_args!("note: {subject}: {message} ({fix})"))?;
    }
    for Finding { subject, message, fix } in &report.problems {
        output::line(format_args!("problem: {subject}: {message}\n  fix: {fix}"))?;
    }
    output::line(format_args!("{}.", text::counted(report.problems.len(), "problem", "problems")))
}
