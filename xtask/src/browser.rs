//! `cargo xtask browser`.

use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{e2e, network, npm, shell};

pub const PLAYWRIGHT: &str = "playwright-core@1.64.1";

/// Test the dashboard in a real Chromium, found on `PATH`
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask browser
  cargo xtask browser looks --screenshots target/screenshots")]
pub struct Args {
    /// Run only the files in `tests/browser` whose names start like this
    file: Option<String>,
    /// Also save pictures of each view here
    #[arg(long, value_name = "DIR")]
    screenshots: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let files = format!("tests/browser/{}*.test.mjs", self.file.unwrap_or_default());
        let mut test = node(&shell::build_signet("dev")?, &["--test", "--test-reporter=spec", &files])?;
        let claude_code = npm::install(&[e2e::pinned_package("claude-code")?])?;
        test.env("SIGNET_TEST_CLAUDE_CODE", claude_code[0].join("claude"));
        if let Some(folder) = self.screenshots {
            test.env("SIGNET_TEST_SCREENSHOTS", path::absolute(folder)?);
        }
        shell::run(&mut test)
    }
}

/// Node, on a network of loopback alone, with the settings that `tests/browser/support` reads.
pub fn node(signet: &Path, args: &[&str]) -> Result<Command> {
    let names = ["chromium", "chromium-browser", "google-chrome"];
    let chromium =
        names.into_iter().find_map(|it| which::which(it).ok()).context("install Chromium first")?;
    let commands = npm::install(&[npm::NODE, PLAYWRIGHT])?;
    let mut node = Command::new(commands[0].join("node"));
    node.args(args);
    let mut node = network::isolated(node)?;
    node.current_dir(shell::root())
        .env("SIGNET_TEST_EXECUTABLE", signet)
        .env("SIGNET_TEST_CHROMIUM", chromium);
    node.env("SIGNET_TEST_PLAYWRIGHT", commands[1].with_file_name("playwright-core"));
    Ok(node)
}
