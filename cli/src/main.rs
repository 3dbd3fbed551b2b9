//! The `signet` executable.

mod args;
mod commands;
mod dashboard;
mod deadline;
mod embedding;
mod erasure;
mod failure;
mod harness;
mod output;
mod payload;
mod surroundings;

use std::process::ExitCode;

use clap::Parser;
use signet_core::connector::Connector;

/// Every harness that Signet knows.
static CONNECTORS: &[&dyn Connector] = &[
    &signet_claude_code::ClaudeCode,
    &signet_codex::Codex,
    &signet_opencode::OpenCode,
    &signet_openclaw::OpenClaw,
    &signet_oh_my_pi::OhMyPi,
];

fn main() -> ExitCode {
    if let Some(call) = commands::hook::Call::recognise(std::env::args_os().skip(1)) {
        call.run();
        return ExitCode::SUCCESS;
    }
    args::Cli::parse().run().map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
