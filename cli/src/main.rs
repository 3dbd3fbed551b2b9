//! The `signet` executable.

mod args;
mod audience;
mod commands;
mod compatibility;
mod connectors;
mod dashboard;
mod deadline;
mod embedding;
mod erasure;
mod failure;
mod harness;
mod history;
mod narrowing;
mod output;
mod payload;
mod surroundings;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    if let Some(call) = commands::hook::Call::recognise(std::env::args_os().collect()) {
        call.run();
        return ExitCode::SUCCESS;
    }
    args::Cli::parse().run().map_or_else(output::report, |()| ExitCode::SUCCESS)
}
