//! `cargo xtask e2e`.

use std::env;

use anyhow::{Result, bail, ensure};

use crate::{harnesses, network, npm, shell};

/// What OpenClaw and oh-my-pi run on.
const RUNTIMES: [&str; 2] = [npm::NODE, "bun@1.5.0"];

/// The version of each harness that Signet is tested with.
fn pinned_package(harness: &str) -> Result<&'static str> {
    Ok(match harness {
        "claude-code" => "@anthropic-ai/claude-code@2.1.358",
        "codex" => "@openai/codex@0.177.4",
        "opencode" => "opencode-ai@1.19.5",
        "openclaw" => "openclaw@2026.9.6",
        "oh-my-pi" => "@oh-my-pi/pi-coding-agent@18.2.3",
        _ => bail!("pin a package for `{harness}` in `{}`", file!()),
    })
}

/// Run the real harnesses against a recording mock model
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask e2e
  cargo xtask e2e codex --scenario a_subagent")]
pub struct Args {
    /// Test the harness with this id alone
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
        let known = harnesses::known_to(&shell::build_signet("dev")?)?;
        if let Some(harness) = &self.harness {
            ensure!(known.contains(harness), "`{harness}` is not one of {}", known.join(", "));
        }
        // All are installed even to test one, because its memories are looked for from another.
        let mut packages = RUNTIMES.to_vec();
        for harness in &known {
            packages.push(pinned_package(harness)?);
        }
        let commands = env::join_paths(npm::install(&packages)?)?;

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
