//! `cargo xtask lint-js`.

use std::process::Command;

use anyhow::Result;

use crate::{npm, shell};

/// Lint all JavaScript, by the rules in `.oxlintrc.json`, and check the plugins' JSDoc types
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<()> {
        let commands = npm::install(&["oxlint@1.100.0", "typescript@7.1.2", "@types/node@24.19.5"])?;
        shell::run(
            Command::new(commands[0].join("oxlint")).arg("--deny-warnings").current_dir(shell::root()),
        )?;
        let mut types = Command::new(commands[1].join("tsc"));
        types.args(["--project", "jsconfig.json", "--typeRoots"]).arg(commands[2].with_file_name("@types"));
        shell::run(types.current_dir(shell::root()))
    }
}
