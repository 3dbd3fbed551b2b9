//! `signet doctor`.

use std::collections::BTreeMap;

use signet_core::Signet;
use signet_core::doctor::{self, Finding, HarnessRow, Live, Report};
use signet_harness::text;

use crate::failure::{Failure, Outcome};
use crate::{harness, output};

/// Check that each harness gets its briefing, and say how to mend what does not
#[derive(clap::Args)]
#[command(after_help = "It changes none of your files, and exits 1 if it finds a problem.

Examples:
  signet doctor
  signet doctor --live               also prove it, with a real turn that costs no token
  signet doctor --json | jq .problems")]
pub struct Args {
    /// Run one turn of each connected harness against a recording model on this machine
    #[arg(long)]
    live: bool,
    /// Do not ask before the live turns
    #[arg(long, short, requires = "live")]
    yes: bool,
    /// Print {harnesses, checks, problems, notes}, and with --live also {live}
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, signet: &Signet) -> Outcome {
        if self.live && !self.yes {
            output::say(
                "This starts each connected harness once in a scratch folder, with your own hooks, plugins and MCP \
                 servers. A recording model on this machine answers, so no token is spent.",
            );
            if !output::confirm("Go ahead?")? {
                return Err(Failure::new(
                    "no harness was started, since that needs your consent",
                    "answer at a terminal, or add `--yes`",
                ));
            }
        }
        let mut report = doctor::examine(signet);
        if self.live {
            harness::catch_interruptions();
            let starting = |title: &str| output::say(format_args!("Checking {title}..."));
            doctor::prove(signet, &mut report, &starting, &harness::was_interrupted);
            if harness::was_interrupted() {
                return Err(Failure::Exit(130));
            }
        }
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
    if report.live.as_ref().is_some_and(BTreeMap::is_empty) {
        output::line("live: no harness is connected, so no turn was run")?;
    }
    for (id, live) in report.live.iter().flatten() {
        output::line(format_args!("live: {id}: {}", in_words(live)))?;
    }
    for Finding { subject, message, fix } in &report.notes {
        output::line(format_args!("note: {subject}: {message} ({fix})"))?;
    }
    for Finding { subject, message, fix } in &report.problems {
        output::line(format_args!("problem: {subject}: {message}\n  fix: {fix}"))?;
    }
    output::line(format_args!("{}.", text::counted(report.problems.len(), "problem", "problems")))
}

fn in_words(live: &Live) -> String {
    match live {
        Live::Arrived { parts } => match parts.as_slice() {
            [] => "the turn ran, but Signet had nothing to send".into(),
            [only] => format!("{only} arrived once"),
            [others @ .., last] => format!("{} and {last} arrived, once each", others.join(", ")),
        },
        Live::Failed => "failed".into(),
        Live::Skipped => "skipped".into(),
    }
}
