//! The `signet` executable.

mod args;
mod commands;
mod failure;
mod output;
mod surroundings;

use std::process::ExitCode;

use clap::Parser;
use signet_core::connector::Connector;

/// Every harness that Signet knows.
static CONNECTORS: &[&dyn Connector] = &[];

fn main() -> ExitCode {
    args::Cli::parse().run().unwrap_or_else(failure::Failure::report)
}
