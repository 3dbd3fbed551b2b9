//! `cargo xtask lint-js`.

use std::process::Command;

use anyhow::Result;

use crate::{browser, npm, shell};

/// The plugins, the dashboard's page, and its tests.
const TYPED: [&str; 3] =
    ["jsconfig.json", "cli/src/dashboard/page/jsconfig.json", "tests/browser/jsconfig.json"];

/// Lint all JavaScript, by the rules in `.oxlintrc.json`, and check its JSDoc types
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<()> {
        let commands = npm::install(&[
            "oxlint@1.100.0",
            "typescript@7.1.2",
            "@types/node@24.19.5",
            browser::PLAYWRIGHT,
        ])?;
        shell::run(
            Command::new(commands[0].join("oxlint")).arg("--deny-warnings").current_dir(shell::root()),
        )?;
        let (of_node, of_playwright) = (commands[2].with_file_name("@types"), commands[3].with_file_name(""));
        let roots = format!("{},{}", of_node.display(), of_playwright.display());
        for project in TYPED {
            let mut types = Command::new(commands[1].join("tsc"));
            shell::run(types.args(["--project", project, "--typeRoots", &roots]).current_dir(shell::root()))?;
        }
        Ok(())
    }
}
