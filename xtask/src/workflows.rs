//! `cargo xtask lint-workflows`.

use std::process::Command;

use anyhow::Result;

use crate::{conda, shell};

/// Check the GitHub workflows with actionlint
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut actionlint = Command::new("actionlint");
        if conda::is_available() || which::which("actionlint").is_err() {
            // It hands each step's script to ShellCheck, if that is on `PATH`.
            let commands = conda::install(&["actionlint=1.7.12", "shellcheck=0.11.0"])?;
            actionlint.env("PATH", shell::path_with(&commands)?);
        }
        shell::run(actionlint.current_dir(shell::root()))
    }
}
