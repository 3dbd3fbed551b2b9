//! Pinned programs from npm.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{cache, shell};

/// The version that OpenClaw needs.
pub const NODE: &str = "node@24.24.0";

/// Installs each `NAME@VERSION` that the cache lacks, and gives the folders of their commands. An
/// install script finds the commands of the packages before it.
pub fn install(packages: &[&str]) -> Result<Vec<PathBuf>> {
    let mut commands: Vec<PathBuf> = Vec::new();
    for package in packages {
        let folder = cache::folder_of(package, |folder| {
            let inherited = env::var_os("PATH").unwrap_or_default();
            let path = env::join_paths(commands.iter().cloned().chain(env::split_paths(&inherited)))?;
            let flags = ["--no-audit", "--no-fund", "--loglevel=error", "--save-exact", "--prefix"];
            shell::run(
                Command::new(which::which("npm")?)
                    .args(["install", package])
                    .args(flags)
                    .arg(folder)
                    .env("PATH", path),
            )
        })?;
        commands.push(folder.join("node_modules/.bin"));
    }
    Ok(commands)
}
