//! `signet run` and `signet dispatch`.

use std::ffi::OsString;
use std::io::{self, Read};

use signet_core::agents::{self, Invocation, MESSAGE_LIMIT, Task};
use signet_core::{Signet, capture};
use signet_harness::Role;

use crate::failure::Outcome;
use crate::{connectors, harness, output};

/// Run one turn in a harness, starting from this project's recent conversation
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet run codex \"Finish what we started on the parser\"
  signet run codex --resume \"Now add tests\"
  signet run codex \"Fix the build\" -- --sandbox workspace-write
  git diff | signet run claude-code -")]
pub struct Run {
    #[arg(help = connectors::listed())]
    harness: String,
    /// What to say; `-` reads it from stdin
    #[arg(allow_hyphen_values = true)]
    message: String,
    /// Continue this project's last session in that harness, and send no history
    #[arg(long)]
    resume: bool,
    /// Run as this agent, with its scope, identity files and model
    #[arg(long)]
    agent: Option<String>,
    /// lead, worker, flush or guest
    #[arg(long, default_value = "lead")]
    role: Role,
    /// Print the composed message, and start nothing
    #[arg(long)]
    print: bool,
    /// Passed on to the harness
    #[arg(last = true, value_name = "HARNESS_ARGUMENTS")]
    arguments: Vec<OsString>,
}

/// Hand a task to an agent, and print its reply
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet dispatch --agent reviewer --task \"Review the last commit\"
  signet dispatch --agent reviewer --skill review --var branch=main --print")]
pub struct Dispatch {
    /// One of `signet agent list`
    #[arg(long)]
    agent: String,
    /// The skill whose text is the task
    #[arg(long, required_unless_present = "task")]
    skill: Option<String>,
    /// A value for the skill's {{KEY}}; may be repeated
    #[arg(long = "var", value_name = "KEY=VALUE", value_parser = key_and_value)]
    values: Vec<(String, String)>,
    /// The task itself; `-` reads it from stdin
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with_all = ["skill", "values"])]
    task: Option<String>,
    /// Print the prompt, and start nothing
    #[arg(long)]
    print: bool,
}

impl Run {
    pub fn run(self, signet: &Signet) -> Outcome {
        let connector = signet.harnesses.named(&self.harness)?;
        capture::catch_up(signet, &signet.caller_here());
        let mut invocation = Invocation::new(signet.caller_here(), connector, text_or_stdin(self.message)?)?
            .in_role(self.role)
            .passing_on(self.arguments);
        if let Some(name) = self.agent {
            invocation = invocation.for_agent(&agents::find(&signet.store, &name)?);
        }
        finish(
            signet,
            if self.resume { invocation.resuming() } else { invocation.with_history(signet)? },
            self.print,
        )
    }
}

impl Dispatch {
    pub fn run(self, signet: &Signet) -> Outcome {
        let agent = agents::find(&signet.store, &self.agent)?;
        let task = match self.skill {
            Some(name) => Task::Skill { name, values: self.values },
            None => Task::Text(text_or_stdin(self.task.unwrap_or_default())?),
        };
        let prompt = task.prompt(&signet.workspace, &agent)?;
        finish(signet, agents::dispatch(signet.harnesses, signet.caller_here(), &agent, prompt)?, self.print)
    }
}

fn finish(signet: &Signet, invocation: Invocation, print: bool) -> Outcome {
    if print { output::line(invocation.message()) } else { harness::run(invocation.launch(signet)?, None) }
}

/// Reads one byte past the limit, so that too long a text is refused and not cut.
pub fn text_or_stdin(text: String) -> io::Result<String> {
    if text == "-" { io::read_to_string(io::stdin().take(MESSAGE_LIMIT as u64 + 1)) } else { Ok(text) }
}

fn key_and_value(pair: &str) -> Result<(String, String), &'static str> {
    let (key, value) = pair.split_once('=').ok_or("write it as KEY=VALUE")?;
    if !Task::is_variable(key) {
        return Err("a key is a letter, then letters, digits and `_`");
    }
    Ok((key.into(), value.into()))
}
