//! `cargo xtask install`.

use std::env;
use std::ffi::OsString;
use std::path::{self, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell;

/// Build and install the executable, then run `signet install`
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask install claude-code
  CARGO_INSTALL_ROOT=~/.local cargo xtask install all --yes")]
pub struct Args {
    /// Harnesses and flags for `signet install`
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    args: Vec<OsString>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let root = install_root()?;
        shell::run(shell::cargo(&["install", "--locked", "--force", "--path", "cli", "--root"]).arg(&root))?;
        // By its full path, since another `signet` may come first on `PATH`.
        let signet = root.join("bin/signet").with_extension(env::consts::EXE_EXTENSION);
        shell::run(Command::new(signet).arg("install").args(self.args))
    }
}

fn install_root() -> Result<PathBuf> {
    let named = ["CARGO_INSTALL_ROOT", "CARGO_HOME"]
        .into_iter()
        .filter_map(env::var_os)
        .find(|root| !root.is_empty());
    let root = named.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    Ok(path::absolute(root.context("set `CARGO_INSTALL_ROOT` to say where the executable goes")?)?)
}
