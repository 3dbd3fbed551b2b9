//! The command line's top level.

use std::io::IsTerminal;

use clap::{CommandFactory, Parser, Subcommand};
use signet_core::install::executable;

use crate::failure::Outcome;
use crate::surroundings::Globals;
use crate::{commands, output};

/// One briefing and one memory for all your coding agents
#[derive(Parser)]
#[command(
    name = "signet",
    version,
    after_help = "Examples:
  signet install      connect the harnesses found here
  signet prompt       see what each new session is told
  signet doctor       find out why something does not arrive"
)]
pub struct Cli {
    #[command(flatten)]
    globals: Globals,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Say how things stand, and what to do next
    #[command(after_help = "Example:\n  signet status")]
    Status,
    Install(commands::install::Install),
    Uninstall(commands::install::Uninstall),
    Doctor(commands::doctor::Args),
    Dashboard(commands::dashboard::Args),
    Prompt(commands::prompt::Args),
    Config(commands::config::Args),
    Remember(commands::remember::Remember),
    #[command(visible_alias = "search")]
    Recall(commands::recall::Args),
    Forget(commands::forget::Args),
    Memory(commands::memory::Args),
    Session(commands::session::Args),
    Project(commands::project::Args),
    Store(commands::store::Args),
    Sync(commands::sync::Args),
    Secret(commands::secret::Args),
    Agent(commands::agent::Args),
    Dispatch(commands::run::Dispatch),
    Run(commands::run::Run),
    Continue(commands::carry_on::Args),
    Heartbeat(commands::heartbeat::Args),
    Completions(commands::completions::Args),
    Mcp(commands::mcp::Args),
    Hook(commands::hook::Args),
}

impl Cli {
    pub fn run(self) -> Outcome {
        let signet = &self.globals.open()?;
        // These two may be dry runs, which write nothing.
        if !matches!(self.command, Some(Command::Install(_) | Command::Uninstall(_)))
            && let Err(error) = executable::refresh(&signet.host, &signet.workspace)
        {
            output::warn(format_args!("the harnesses still call an earlier Signet: {error}"));
        }
        let Some(command) = self.command else { return commands::status::run(signet) };
        // Nobody reads what a server or an agent's script is told.
        let has_reader = matches!(command, Command::Sync(_)) || std::io::stderr().is_terminal();
        let outcome = match command {
            Command::Status => commands::status::run(signet),
            Command::Install(args) => args.run(signet),
            Command::Uninstall(args) => args.run(signet),
            Command::Doctor(args) => args.run(signet),
            Command::Dashboard(args) => args.run(&self.globals),
            Command::Prompt(args) => args.run(signet),
            Command::Config(args) => args.run(signet),
            Command::Remember(args) => args.run(signet),
            Command::Recall(args) => args.run(signet),
            Command::Forget(args) => args.run(signet),
            Command::Memory(args) => args.run(signet),
            Command::Session(args) => args.run(signet),
            Command::Project(args) => args.run(signet),
            Command::Store(args) => args.run(signet),
            Command::Sync(args) => args.run(signet),
            Command::Secret(args) => args.run(signet),
            Command::Agent(args) => args.run(signet),
            Command::Dispatch(args) => args.run(signet),
            Command::Run(args) => args.run(signet),
            Command::Continue(args) => args.run(signet),
            Command::Heartbeat(args) => args.run(signet),
            Command::Completions(args) => args.run(Self::command()),
            Command::Mcp(args) => args.run(signet, &self.globals),
            // `main` answers hooks before clap sees them; this variant is here for the help.
            Command::Hook(_) => Ok(()),
        };
        commands::project::announce_joins(signet);
        if has_reader {
            commands::sync::announce_pins(signet);
        }
        signet.store.take_warnings().iter().for_each(output::warn);
        outcome
    }
}
