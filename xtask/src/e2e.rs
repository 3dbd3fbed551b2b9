//! `cargo xtask e2e`.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, bail, ensure};

use crate::{harnesses, network, npm, shell};

/// What OpenClaw, oh-my-pi and pi run on.
const RUNTIMES: [&str; 2] = [npm::NODE, "bun@1.5.0"];

/// The version of each harness that Signet is tested with.
pub fn pinned_package(harness: &str) -> Result<&'static str> {
    Ok(match harness {
        "claude-code" => "@anthropic-ai/claude-code@2.1.358",
        "codex" => "@openai/codex@0.177.4",
        "opencode" => "opencode-ai@1.19.5",
        "openclaw" => "openclaw@2026.9.6",
        "oh-my-pi" => "@oh-my-pi/pi-coding-agent@18.2.3",
        "pi" => "@earendil-works/pi-coding-agent@1.11.0",
        _ => bail!("pin a package for `{harness}` in `{}`", file!()),
    })
}

/// A harness with a second line of releases is tested again with this.
const SECOND_LINES: [(&str, &str); 1] = [("opencode", "@opencode/cli@2.2.5")];

/// Run the real harnesses against a recording mock model
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask e2e
  cargo xtask e2e codex --scenario a_subagent
  cargo xtask e2e codex --package @openai/codex@0.160.0")]
pub struct Args {
    /// Test the harness with this id alone
    harness: Option<String>,
    /// Run only the scenarios whose names start like this
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// Test the harness as this package of npm has it, in place of the pinned ones
    #[arg(long, value_name = "NAME@VERSION", requires = "harness")]
    package: Option<String>,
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
        let pinned = npm::install(&packages)?;
        // Building may need the network.
        shell::run(tests().arg("--no-run"))?;

        let chosen = self.harness.as_deref().unwrap_or_default();
        if let Some(package) = &self.package {
            return self.test(chosen, Some(package), &pinned);
        }
        self.test(chosen, None, &pinned)?;
        for (harness, package) in SECOND_LINES {
            if chosen.is_empty() || chosen == harness {
                eprintln!("Again, with {package}");
                self.test(harness, Some(package), &pinned)?;
            }
        }
        Ok(())
    }

    /// An empty `harness` stands for all. `pinned` are the folders of the commands, which a `package` may hide.
    fn test(&self, harness: &str, package: Option<&str>, pinned: &[PathBuf]) -> Result<()> {
        let mut commands = pinned.to_vec();
        if let Some(package) = package {
            commands.insert(0, npm::install(&[npm::NODE, package])?.remove(1));
        }
        let module = harness.replace('-', "_");
        let mut run = tests();
        run.args(["--offline", "--", "--ignored"]);
        if self.timing {
            run.args([&format!("{module}::timing"), "--test-threads=1", "--nocapture", "--quiet"]);
        } else {
            run.args([
                &format!("{module}::{}", self.scenario.as_deref().unwrap_or_default()),
                "--skip",
                "::timing",
            ]);
        }
        if !module.is_empty() {
            // A filter matches anywhere in a name, and one module's name may end in another's.
            run.args(["--skip", &format!("_{module}::")]);
        }
        if !SECOND_LINES.iter().any(|(_, second)| package == Some(second)) {
            run.args(["--skip", "::second_line"]);
        }
        let mut run = network::isolated(run)?;
        if self.timing {
            run.env("SIGNET_E2E_EXECUTABLE", shell::build_signet("release")?);
        }
        shell::run(run.env("SIGNET_E2E_PATH", env::join_paths(commands)?))
    }
}

fn tests() -> Command {
    shell::cargo(&["test", "--package", "signet-briefing", "--test", "e2e"])
}
