//! `signet recall`, and the options that the commands which read the store share.

use std::path::PathBuf;

use signet_core::recall::Recall;
use signet_core::{Signet, capture, file_history};
use signet_harness::Role;
use signet_store::search::Query;
use signet_store::{Caller, Project, View};

use crate::failure::{Failure, Outcome};
use crate::narrowing::Narrowing;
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
            for change in changes {
                let place = self.reach.place_of(signet, change.project.as_ref());
                output::line(format_args!("{}{place}", change.line(&signet.host.clock)))?;
            }
            return Ok(());
        }
        let results = Recall::of(signet).search(&query)?;
        if let Some(fault) = results.model_fault {
            output::warn(format_args!("only keywords were used: {}", Failure::from(fault)));
        }
        if self.json {
            return output::json(&results.hits);
        }
        if results.hits.is_empty() {
            let wider = if self.reach.all_projects { "" } else { ", or `--all-projects`," };
            output::say(format_args!("Nothing found. Other words{wider} may find more."));
        }
        for hit in results.hits {
            let place = self.reach.place_of(signet, hit.project.as_ref());
            output::line(format_args!("{}{place}", hit.line(&signet.host.clock, query.text, 300)))?;
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct Reach {
    /// Reach every project, not only this one
    #[arg(long, short, global = true)]
    pub all_projects: bool,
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

    /// What a suggested command needs, to reach the same rows.
    pub fn as_argument(&self) -> &'static str {
        if self.all_projects || self.project.is_some() { " --all-projects" } else { "" }
    }

    /// What ends a row's line in a list across projects.
    pub fn place_of(&self, signet: &Signet, project: Option<&Project>) -> String {
        if self.all_projects { format!(" [{}]", signet.show_project(project)) } else { String::new() }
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
