//! `cargo xtask e2e`.

use std::env;

use anyhow::Result;

use crate::{network, npm, shell};

/// The versions that Signet is tested with, after the runtimes that OpenClaw and oh-my-pi need.
/// All are installed even to test one, because its memories are looked for from another.
const PINNED: [&str; 7] = [
    "node@24.24.0",
    "bun@1.5.0",
    "@anthropic-ai/claude-code@2.1.358",
    "@openai/codex@0.177.4",
    "opencode-ai@1.19.5",
    "openclaw@2026.9.6",
    "@oh-my-pi/pi-coding-agent@18.2.3",
];

/// Run the real harnesses against a recording mock model
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask e2e
  cargo xtask e2e codex --scenario a_subagent")]
pub struct Args {
    /// Test this harness alone
    #[arg(value_parser = ["claude-code", "codex", "opencode", "openclaw", "oh-my-pi"])]
    harness: Option<String>,
    /// Run only the scenarios whose names start like this
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// Instead of testing, time whole turns with and without a release build of Signet
    #[arg(long, conflicts_with = "scenario")]
    timing: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let commands = env::join_paths(npm::install(&PINNED)?)?;
        let tests = || shell::cargo(&["test", "--package", "signet-briefing", "--test", "e2e"]);
        // Building may need the network.
        shell::run(tests().arg("--no-run"))?;
        let module = self.harness.unwrap_or_default().replace('-', "_");
        let mut run = tests();
        run.args(["--offline", "--", "--ignored"]);
        if self.timing {
            run.args([&format!("{module}::timing"), "--test-threads=1", "--nocapture", "--quiet"]);
        } else {
            run.args([&format!("{module}::{}", self.scenario.unwrap_or_default()), "--skip", "::timing"]);
        }
        let mut run = network::isolated(run)?;
        if self.timing {
            run.env("SIGNET_E2E_EXECUTABLE", shell::build_signet("release")?);
        }
        shell::run(run.env("SIGNET_E2E_PATH", commands))
    }
}
