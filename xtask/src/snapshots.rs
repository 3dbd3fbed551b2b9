//! `cargo xtask snapshots`.

use anyhow::{Context, Result};

use crate::shell;

/// Check that all harnesses get the same briefing, and that it and the plugins match their snapshots
#[derive(clap::Args)]
pub struct Args {
    /// Write what changed to the snapshots, for review with `git diff`
    #[arg(long)]
    accept: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut tests =
            shell::cargo(&["test", "--package", "signet-briefing", "--test", "it", "snapshots::"]);
        if self.accept {
            tests.env("INSTA_UPDATE", "always");
        }
        shell::run(&mut tests).context(
            "the snapshots do not hold. To review an intended change, run `cargo insta review`, or \
             `cargo xtask snapshots --accept` and then `git diff tests/snapshots`",
        )
    }
}
