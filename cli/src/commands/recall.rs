//! `signet recall`, and the options that the commands which read the store share.

use std::path::PathBuf;

use signet_core::recall::Recall;
use signet_core::{Signet, capture, file_history};
use signet_harness::Role;
use signet_store::memory::{DayBound, Filter};
use signet_store::search::Query;
use signet_store::{Caller, Project, View, memory};

use crate::failure::{Failure, Outcome};
use crate::output;

/// Search memories and past sessions
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet recall \"how do we deploy\"
  signet recall --file src/retry.rs
  signet recall flaky --all-projects --since 2027-01-01 --json")]
pub struct Args {
    /// Any telling word can match; there is no query syntax
    #[arg(required_unless_present = "file")]
    query: Vec<String>,
    /// List the sessions that edited this file or folder, with what was asked there
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,
    /// How many hits to show
    #[arg(long, short, default_value_t = 10, value_name = "N")]
    limit: u16,
    /// Leave out hits that score less, from 0 to 1
    #[arg(long, default_value_t = 0.0, value_name = "N", hide_default_value = true)]
    min_score: f32,
    #[command(flatten)]
    narrowing: Narrowing,
    #[command(flatten)]
    reach: Reach,
    /// Print an array of {id, content, score, ...}
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, signet: &Signet) -> Outcome {
        let caller = self.reach.caller(signet)?;
        capture::catch_up(signet, &caller);
        let query = Query {
            text: &self.query.join(" "),
            view: self.reach.view(signet)?,
            filter: self.narrowing.filter(signet)?,
            limit: self.limit.into(),
            min_score: self.min_score,
        };
        if let Some(file) = &self.file {
            let changes = file_history::changes_to(signet, &caller, file, &query)?;
            if self.json {
                return output::json(&changes);
            }
            if changes.is_empty() {
                output::say("No captured session edited that file.");
            }
            return changes.iter().try_for_each(|change| output::line(change.line(&signet.host.clock)));
        }
        let results = Recall::of(signet).search(&query)?;
        if let Some(fault) = results.model_fault {
            output::warn(format_args!("only keywords were used: {}", Failure::from(fault)));
        }
        if self.json {
            return output::json(&results.hits);
        }
        if results.hits.is_empty() {
            output::say("Nothing found. Other words, or `--all-projects`, may find more.");
        }
        results.hits.iter().try_for_each(|hit| output::line(hit.line(&signet.host.clock, query.text, 300)))
    }
}

#[derive(clap::Args)]
pub struct Narrowing {
    /// Only memories of this type
    #[arg(long = "type", short = 't', value_name = "TYPE")]
    kind: Option<String>,
    /// Only memories with all of these tags, separated by commas
    #[arg(long)]
    tags: Option<String>,
    /// Only from this origin: user, or a harness
    #[arg(long)]
    who: Option<String>,
    /// Only from this date or time on
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// Only up to this date or time
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
    /// Only pinned memories
    #[arg(long)]
    pinned: bool,
    /// Only memories at least this important
    #[arg(long, value_name = "N")]
    importance_min: Option<f64>,
}

impl Narrowing {
    pub fn filter(self, signet: &Signet) -> Outcome<Filter> {
        let Self { kind, tags, who, since, until, pinned, importance_min } = self;
        let moment = |time: Option<String>, bound| {
            time.map(|time| memory::moment(&signet.host.clock, &time, bound)).transpose()
        };
        let (since, until) = (moment(since, DayBound::Start)?, moment(until, DayBound::End)?);
        let tags = memory::split_tags(&tags.unwrap_or_default());
        Ok(Filter { kind, tags, who, since, until, pinned, importance_min, forgotten: false })
    }
}

#[derive(clap::Args)]
pub struct Reach {
    /// Reach every project, not only this one
    #[arg(long, short, global = true)]
    all_projects: bool,
    /// Act in this folder's project
    #[arg(long, global = true, value_name = "DIR")]
    project: Option<PathBuf>,
    /// See this agent's private memories too [default: $SIGNET_AGENT_ID]
    #[arg(long, global = true, value_name = "NAME")]
    pub agent: Option<String>,
}

impl Reach {
    pub fn named_project(&self, signet: &Signet) -> Option<Project> {
        self.project.as_ref().map(|folder| signet.caller_in(folder).project)
    }

    pub fn caller(&self, signet: &Signet) -> Outcome<Caller> {
        check_trust(signet)?;
        let caller = signet.caller_in(self.project.as_ref().unwrap_or(&signet.host.cwd));
        Ok(Caller { agent: self.agent.clone().or(caller.agent), ..caller })
    }

    pub fn view(&self, signet: &Signet) -> Outcome<View> {
        let caller = self.caller(signet)?;
        Ok(if self.all_projects { View::of_all_projects(&caller) } else { View::of(&caller) })
    }
}

/// Fails unless the configuration is sound, and whoever runs this command may use the store.
pub fn check_trust(signet: &Signet) -> Outcome {
    signet.config().check()?;
    if signet.role() == Role::Guest {
        return Err(Failure::new("a guest cannot use memories or secrets", "check `SIGNET_ROLE`"));
    }
    Ok(())
}
