//! Tasks for working on Signet: `cargo xtask --help`.
#![allow(clippy::print_stdout, clippy::print_stderr)]

mod bench;
mod browser;
mod cache;
mod conda;
mod cross;
mod deny;
mod dist;
mod e2e;
mod harnesses;
mod install;
mod lint;
mod mcp;
mod network;
mod npm;
mod plugins;
mod powershell;
mod recall;
mod shell;
mod snapshots;
mod workflows;

use std::process::ExitCode;

use clap::Parser;

/// Tasks for working on Signet
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Install(install::Args),
    Dist(dist::Args),
    Snapshots(snapshots::Args),
    Plugins(plugins::Args),
    E2e(e2e::Args),
    Browser(browser::Args),
    Bench(bench::Args),
    Mcp(mcp::Args),
    Recall(recall::Args),
    LintJs(lint::Args),
    LintWorkflows(workflows::Args),
    Deny(deny::Args),
    Cross(cross::Args),
    Powershell(powershell::Args),
    #[command(hide = true)]
    OnLoopback(network::Args),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Install(args) => args.run(),
        Task::Dist(args) => args.run(),
        Task::Snapshots(args) => args.run(),
        Task::Plugins(args) => args.run(),
        Task::E2e(args) => args.run(),
        Task::Browser(args) => args.run(),
        Task::Bench(args) => args.run(),
        Task::Mcp(args) => args.run(),
        Task::Recall(args) => args.run(),
        Task::LintJs(args) => args.run(),
        Task::LintWorkflows(args) => args.run(),
        Task::Deny(args) => args.run(),
        Task::Cross(args) => args.run(),
        Task::Powershell(args) => args.run(),
        Task::OnLoopback(args) => args.run(),
    };
    outcome
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
