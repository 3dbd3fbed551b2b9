//! `cargo xtask plugins`.

use std::process::Command;

use anyhow::Result;

use crate::{network, npm, shell};

/// Test the installed JavaScript plugins in stand-in hosts
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask plugins
  cargo xtask plugins guest")]
pub struct Args {
    /// Run only the tests whose names match this regular expression
    pattern: Option<String>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let signet = shell::build_signet("dev")?;
        // The tests lock the store with `node:sqlite`, which an older Node lacks.
        let commands = npm::install(&[npm::NODE])?;
        let mut test = Command::new(commands[0].join("node"));
        test.args(["--test", "--test-reporter=spec"]);
        if let Some(pattern) = self.pattern {
            test.arg(format!("--test-name-pattern={pattern}"));
        }
        test.arg("tests/plugins/*.test.mjs");
        shell::run(network::isolated(test)?.env("SIGNET_TEST_EXECUTABLE", signet).current_dir(shell::root()))
    }
}
