//! `cargo xtask deny`.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::{cache, conda, shell};

const VERSION: &str = "0.19.0";

/// Check the dependencies' licences, bans and sources, by the rules in `deny.toml`
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<()> {
        let folder = cache::folder_of(&format!("cargo-deny@{VERSION}"), install)?;
        let mut deny = Command::new(folder.join("bin/cargo-deny"));
        deny.args(["--locked", "check", "licenses", "bans", "sources"]);
        shell::run(deny.current_dir(shell::root()))
    }
}

/// conda-forge's build arrives in seconds, and compiling takes minutes.
fn install(folder: &Path) -> Result<()> {
    if conda::is_available() {
        match conda::create(folder, &[&format!("cargo-deny={VERSION}")]) {
            Ok(()) => return Ok(()),
            Err(error) => eprintln!("{error:#}, so cargo-deny is built from source."),
        }
    }
    // An unoptimised build is the quicker to make, and fast enough for one lock file.
    let mut build = shell::cargo(&["install", "--locked", "--debug", "cargo-deny", "--version", VERSION]);
    shell::run(build.arg("--root").arg(folder))
}
