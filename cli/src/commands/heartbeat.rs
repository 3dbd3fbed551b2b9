//! `signet heartbeat`.

use std::time::Duration;

use signet_core::Signet;
use signet_core::heartbeat::{self, Job};
use signet_store::heartbeats;

use crate::failure::{Failure, Outcome};
use crate::{harness, output};

/// A job that hangs would otherwise never run again.
const TIME_LIMIT: Duration = Duration::from_secs(60 * 60);

/// List or run the scheduled jobs of heartbeat.json
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet heartbeat list
  * * * * * signet heartbeat run     in a crontab")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the jobs, and when each last ran
    List,
    /// Run the enabled jobs that are due, once each; calls may overlap
    Run,
}

impl Args {
    pub fn run(self, signet: &Signet) -> Outcome {
        let mut failures = Vec::new();
        let jobs = heartbeat::jobs(signet)?.into_iter();
        let jobs: Vec<_> =
            jobs.filter_map(|job| job.map_err(|bad| failures.push(bad.to_string())).ok()).collect();
        match self.command {
            Command::List => list(signet, &jobs)?,
            Command::Run => {
                let to_try = jobs.iter().filter(|job| job.enabled && !harness::was_interrupted());
                failures.extend(to_try.filter_map(|job| run_if_due(signet, job).err()));
            }
        }
        if failures.is_empty() {
            return Ok(());
        }
        Err(Failure::new(
            failures.join("\n"),
            "the other jobs were not held up; the jobs are in `heartbeat.json`",
        ))
    }
}

fn list(signet: &Signet, jobs: &[Job]) -> Outcome {
    if jobs.is_empty() {
        output::say("There are no jobs. They go into `heartbeat.json` in the workspace.");
        return Ok(());
    }
    let row = |job: &Job| {
        let last_run = heartbeats::last_run(&signet.store, &job.key)?
            .map_or("never".into(), |at| signet.host.clock.show_time(at));
        Ok([job.name.clone(), job.state().into(), job.schedule.to_string(), last_run, job.preview()])
    };
    output::table(
        ["NAME", "STATE", "SCHEDULE", "LAST RUN", "PROMPT"],
        &jobs.iter().map(row).collect::<Outcome<Vec<_>>>()?,
    )
}

fn run_if_due(signet: &Signet, job: &Job) -> Result<(), String> {
    let invocation = job.invocation(signet).map_err(|bad| bad.to_string())?;
    let attempt = || -> Outcome {
        let Some(_claim) = heartbeat::claim(&signet.store, job)? else { return Ok(()) };
        output::say(format_args!("Running `{}`.", job.name));
        harness::run(invocation.launch(signet)?, Some(TIME_LIMIT))
    };
    attempt().map_err(|failure| format!("heartbeat job `{}`: {failure}", job.name))
}
