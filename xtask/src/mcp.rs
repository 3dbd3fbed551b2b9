//! `cargo xtask mcp`.

use std::process::Command;

use anyhow::Result;

use crate::{network, npm, shell};

/// List and call every tool with the official MCP client SDK
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<()> {
        let commands = npm::install(&["@modelcontextprotocol/sdk@1.32.3"])?;
        let mut test = Command::new("node");
        test.arg("tests/memory/sdk.mjs").arg(shell::build_signet("dev")?).arg(&commands[0]);
        shell::run(network::isolated(test)?.current_dir(shell::root()))
    }
}
