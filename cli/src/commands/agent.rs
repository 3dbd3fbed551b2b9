//! `signet agent`.

use signet_core::agents::{self, Agent, Fields};
use signet_core::{Signet, curation};
use signet_harness::text;

use super::run::text_or_stdin;
use crate::failure::Outcome;
use crate::output;

/// Manage the agents that tasks can be dispatched to
#[derive(clap::Args)]
#[command(after_help = "Examples:
  signet agent add reviewer --harness codex --description \"Reviews diffs\"
  signet agent set reviewer --appendix \"Check error handling first.\"
  signet agent list")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Add an agent
    #[command(after_help = "Example:\n  signet agent add reviewer --harness codex --type review")]
    Add(Definition),
    /// Change an agent; an empty value clears a field
    #[command(after_help = "Example:\n  signet agent set reviewer --appendix - < guidance.md")]
    Set(Definition),
    /// List the agents
    List,
    /// Show one agent, with its appendix
    Show { name: String },
    /// Remove an agent; its files in agents/NAME/ stay
    Remove { name: String },
}

#[derive(clap::Args)]
struct Definition {
    name: String,
    /// Where it runs [default: the first connected harness]
    #[arg(long, short = 'H')]
    harness: Option<String>,
    /// As the harness's own --model takes it
    #[arg(long)]
    model: Option<String>,
    /// Agents of one type share the `agent` scope of that name in agent.yaml
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,
    /// What it is good for, as the lead's briefing will say
    #[arg(long)]
    description: Option<String>,
    /// Plain text that follows each of its tasks; `-` reads it from stdin
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    appendix: Option<String>,
}

impl Definition {
    fn split(self) -> Outcome<(String, Fields)> {
        let Self { name, harness, model, kind, description, appendix } = self;
        Ok((
            name,
            Fields { harness, model, kind, description, appendix: appendix.map(text_or_stdin).transpose()? },
        ))
    }
}

impl Args {
    pub fn run(self, signet: &Signet) -> Outcome {
        let agent = match self.command {
            Command::Add(definition) => {
                definition.split().map(|(name, fields)| agents::add(signet, &name, fields))??
            }
            Command::Set(definition) => definition
                .split()
                .map(|(name, fields)| agents::set(&signet.store, signet.harnesses, &name, fields))??,
            Command::Show { name } => agents::find(&signet.store, &name)?,
            Command::List if self.json => return output::json(&agents::list(&signet.store)?),
            Command::List => return list(agents::list(&signet.store)?),
            Command::Remove { name } => {
                let warnings = curation::remove_agent(signet, &name)?;
                output::say(format_args!("Removed `{name}`."));
                output::warnings(&warnings);
                return Ok(());
            }
        };
        if self.json { output::json(&agent) } else { show(agent) }
    }
}

fn list(agents: Vec<Agent>) -> Outcome {
    if agents.is_empty() {
        output::say("There are no agents yet. `signet agent add NAME --harness HARNESS` makes one.");
        return Ok(());
    }
    let row = |Agent { name, harness, model, kind, description, .. }| {
        [name, harness, model.unwrap_or_default(), kind.unwrap_or_default(), text::one_line(&description, 80)]
    };
    output::table(
        ["NAME", "HARNESS", "MODEL", "TYPE", "DESCRIPTION"],
        &agents.into_iter().map(row).collect::<Vec<_>>(),
    )
}

fn show(Agent { name, harness, model, kind, description, appendix }: Agent) -> Outcome {
    let fields = [
        ("name", name),
        ("harness", harness),
        ("model", model.unwrap_or_default()),
        ("type", kind.unwrap_or_default()),
        ("description", description),
        ("appendix", appendix),
    ];
    let mut filled = fields.iter().filter(|(_, value)| !value.is_empty());
    filled.try_for_each(|(label, value)| output::line(format_args!("{label}: {value}")))
}
