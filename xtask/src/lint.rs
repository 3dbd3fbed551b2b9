//! `cargo xtask lint-js`.

use std::process::Command;

use anyhow::Result;

use crate::{npm, shell};

/// Lint all JavaScript, by the rules in `.oxlintrc.json`
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<()> {
        let oxlint = npm::install(&["oxlint@1.100.0"])?[0].join("oxlint");
        shell::run(Command::new(oxlint).arg("--deny-warnings").current_dir(shell::root()))
    }
}
