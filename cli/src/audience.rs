//! Whose briefing to show, as `signet prompt` and the dashboard are asked for it.

use std::path::PathBuf;

use signet_core::Signet;
use signet_harness::Role;
use signet_store::Caller;

use crate::failure::{Failure, Outcome};

/// The session to show the briefing of.
#[derive(Default, clap::Args, serde::Deserialize)]
pub struct Audience {
    /// The harness whose scope and conditions apply
    #[arg(long, short = 'H')]
    harness: Option<String>,
    /// The session's folder [default: the current one]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The agent whose scope and identity files apply
    #[arg(long)]
    agent: Option<String>,
    /// lead, worker, flush or guest [default: lead]
    #[arg(long)]
    pub role: Option<Role>,
    /// The value of {{model}}
    #[arg(long)]
    model: Option<String>,
}

impl Audience {
    pub fn caller(self, signet: &Signet) -> Outcome<Caller> {
        let here = signet.caller_in(self.project.as_ref().unwrap_or(&signet.host.cwd));
        if !here.cwd.is_dir() {
            let message = format!("there is no folder `{}`", here.cwd.display());
            return Err(Failure::new(message, "a project is named by its folder"));
        }
        Ok(Caller {
            harness: self.harness.map(|id| signet.harnesses.named(&id)).transpose()?.map(|it| it.id()),
            agent: self.agent.or(here.agent),
            role: self.role.unwrap_or(here.role),
            model: self.model,
            ..here
        })
    }
}
