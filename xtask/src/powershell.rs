//! `cargo xtask powershell`.

use anyhow::Result;

use crate::{conda, shell};

/// Run Codex's hook command for Windows in a real PowerShell
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut tests = shell::cargo(&["test", "--package", "signet-briefing", "--test", "it"]);
        tests.args(["--", "--ignored", "systems::powershell::"]);
        if which::which("pwsh").is_err() && which::which("powershell").is_err() {
            tests.env("PATH", shell::path_with(&conda::install(&["powershell=7.6.6"])?)?);
        }
        shell::run(&mut tests)
    }
}
