//! `signet heartbeat`.

use signet_core::Signet;
use signet_core::heartbeat::{self, BadJob, Job, When};
use signet_harness::hint::did_you_mean;
use signet_store::heartbeats::{self, RunResult};

use crate::failure::{Failure, Outcome};
use crate::{harness, output};

/// List or run the scheduled jobs of heartbeat.json
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet heartbeat list
  signet heartbeat run triage
  * * * * * signet heartbeat run     in a crontab")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the jobs, and when and how each last ran
    List,
    /// Run the enabled jobs that are due, once each; calls may overlap
    Run {
        /// Run this job alone, now, even if it is paused or not due
        name: Option<String>,
    },
}

impl Args {
    pub fn run(self, signet: &Signet) -> Outcome {
        let (mut jobs, mut bad_jobs) = (Vec::new(), Vec::new());
        for job in heartbeat::jobs(signet)? {
            match job {
                Ok(job) => jobs.push(job),
                Err(bad) => bad_jobs.push(bad),
            }
        }
        let mut failures: Vec<_> = bad_jobs.iter().map(BadJob::to_string).collect();
        match self.command {
            Command::List => list(signet, &jobs)?,
            Command::Run { name: Some(name) } => {
                return run(signet, named(&name, &jobs, &bad_jobs)?, When::Now).map_err(|failure| {
                    Failure::new(failure, "`signet heartbeat list` shows how each job last ran")
                });
            }
            Command::Run { name: None } => {
                let to_try = jobs.iter().filter(|job| job.enabled && !harness::was_interrupted());
                failures.extend(to_try.filter_map(|job| run(signet, job, When::IfDue).err()));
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

fn named<'a>(name: &str, jobs: &'a [Job], bad_jobs: &[BadJob]) -> Outcome<&'a Job> {
    if let Some(job) = jobs.iter().find(|job| job.key == name) {
        return Ok(job);
    }
    if let Some(bad) = bad_jobs.iter().find(|bad| bad.name == name) {
        return Err(Failure::new(bad.to_string(), "mend the job in `heartbeat.json`"));
    }
    match jobs.iter().filter(|job| job.name == name).collect::<Vec<_>>()[..] {
        [job] => Ok(job),
        [] => {
            let suggestion = did_you_mean(name, jobs.iter().map(|job| job.name.as_str()));
            Err(Failure::new(
                format!("there is no job `{name}`{suggestion}"),
                "`signet heartbeat list` shows the jobs",
            ))
        }
        _ => Err(Failure::new(format!("several jobs are called `{name}`"), "give the `id` of one")),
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
        let result = match heartbeat::last_result(&signet.store, job)? {
            None => String::new(),
            Some(RunResult::Running) => "running".into(),
            Some(RunResult::Succeeded) => "succeeded".into(),
            Some(RunResult::Failed(why)) => format!("failed: {why}"),
        };
        Ok([job.name.clone(), job.state().into(), job.schedule.to_string(), last_run, result, job.preview()])
    };
    output::table(
        ["NAME", "STATE", "SCHEDULE", "LAST RUN", "RESULT", "PROMPT"],
        &jobs.iter().map(row).collect::<Outcome<Vec<_>>>()?,
    )?;
    jobs.iter().filter_map(|job| job.check(signet).err()).for_each(output::warn);
    Ok(())
}

fn run(signet: &Signet, job: &Job, when: When) -> Result<(), String> {
    let invocation = job.invocation(signet).map_err(|bad| bad.to_string())?;
    let attempt = || -> Outcome {
        let claim = match (heartbeat::claim(&signet.store, job, when)?, when) {
            (Some(claim), _) => claim,
            (None, When::IfDue) => return Ok(()),
            (None, When::Now) => {
                return Err(Failure::new("it is running already", "wait until it has ended"));
            }
        };
        output::say(format_args!("Running `{}`.", job.name));
        let outcome = match invocation.launch(signet) {
            Ok(launch) => harness::run(launch, Some(job.time_limit)),
            Err(error) => Err(error.into()),
        };
        claim.finish(&match &outcome {
            Ok(()) => RunResult::Succeeded,
            Err(failure) => RunResult::Failed(failure.to_string()),
        })?;
        outcome
    };
    attempt().map_err(|failure| format!("heartbeat job `{}`: {failure}", job.name))
}
