//! The command line's top level.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands;
use crate::failure::Outcome;
use crate::surroundings::Globals;

/// One briefing and one memory for all your coding agents
#[derive(Parser)]
#[command(name = "signet", version)]
pub struct Cli {
    #[command(flatten)]
    globals: Globals,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Completions(commands::completions::Args),
}

impl Cli {
    pub fn run(self) -> Outcome<ExitCode> {
        let _signet = &self.globals.open()?;
        match self.command {
            Command::Completions(args) => args.run(),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}
