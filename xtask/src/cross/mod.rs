//! `cargo xtask cross`.

use std::process::Command;

use anyhow::{Context, Result};

use crate::{conda, shell};

const TARGETS: [&str; 2] = ["aarch64-apple-darwin", "x86_64-pc-windows-msvc"];
/// A version for which conda-forge has both targets.
const RUST: &str = "1.96.0";

/// Type-check and lint the product and its tests for macOS and Windows
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut clippy = if conda::is_available() { cargo_from_conda()? } else { cargo_from_rustup()? };
        clippy.args(["clippy", "--workspace", "--all-targets", "--locked", "--keep-going"]);
        // Another compiler would displace the ordinary build's files.
        clippy.arg("--target-dir").arg(shell::target_folder()?.join("cross"));
        let stub = shell::root().join("xtask/src/cross/stub-compiler");
        for target in TARGETS {
            let name = target.replace('-', "_");
            clippy
                .args(["--target", target])
                .env(format!("CC_{name}"), &stub)
                .env(format!("AR_{name}"), &stub);
        }
        shell::run(clippy.args(["--", "-D", "warnings"]).current_dir(shell::root()))
    }
}

fn cargo_from_conda() -> Result<Command> {
    let libraries = TARGETS.map(|target| format!("rust-std-{target}={RUST}"));
    let commands = conda::install(&[&format!("rust={RUST}"), &libraries[0], &libraries[1]])?;
    let mut cargo = Command::new(commands.join("cargo"));
    cargo.env("PATH", shell::path_with(&commands)?).env_remove("CARGO");
    Ok(cargo)
}

fn cargo_from_rustup() -> Result<Command> {
    shell::run(Command::new("rustup").args(["target", "add"]).args(TARGETS))
        .context("install micromamba or rustup, for the standard libraries of macOS and Windows")?;
    Ok(shell::cargo(&[]))
}
