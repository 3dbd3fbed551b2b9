//! `cargo xtask browser`.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{network, npm, shell};

/// Test the dashboard in a real Chromium, found on `PATH`
#[derive(clap::Args)]
pub struct Args {
    /// Also save a picture of each view here
    #[arg(long, value_name = "DIR")]
    screenshots: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let chromium = ["chromium", "chromium-browser", "google-chrome"]
            .into_iter()
            .find_map(|it| which::which(it).ok());
        let commands = npm::install(&["playwright-core@1.64.1"])?;
        let mut test = Command::new("node");
        test.arg("tests/browser/dashboard.mjs").arg(shell::build_signet("dev")?);
        test.arg(chromium.context("install Chromium first")?).arg(commands[0].join("../playwright-core"));
        test.args(
            self.screenshots.map(|folder| env::current_dir().map(|here| here.join(folder))).transpose()?,
        );
        shell::run(network::isolated(test)?.current_dir(shell::root()))
    }
}
