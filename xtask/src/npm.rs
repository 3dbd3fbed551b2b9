//! Pinned programs from npm, kept in a cache outside the checkout.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell;

/// Installs each `NAME@VERSION` that the cache lacks, and gives the folders of their commands. An
/// install script finds the commands of the packages before it.
pub fn install(packages: &[&str]) -> Result<Vec<PathBuf>> {
    let mut commands: Vec<PathBuf> = Vec::new();
    for package in packages {
        let folder = cache()?.join(package.trim_start_matches('@').replace('/', "-"));
        // An interrupted install leaves a folder that looks whole.
        let finished = folder.join("installed");
        if !finished.exists() {
            eprintln!("Installing {package} in {}", folder.display());
            fs_err::create_dir_all(&folder)?;
            let inherited = env::var_os("PATH").unwrap_or_default();
            let path = env::join_paths(commands.iter().cloned().chain(env::split_paths(&inherited)))?;
            let flags = ["--no-audit", "--no-fund", "--loglevel=error", "--save-exact", "--prefix"];
            shell::run(
                Command::new("npm").args(["install", package]).args(flags).arg(&folder).env("PATH", path),
            )?;
            fs_err::write(finished, "")?;
        }
        commands.push(folder.join("node_modules/.bin"));
    }
    Ok(commands)
}

fn cache() -> Result<PathBuf> {
    let named = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let caches = named.or_else(|| Some(env::home_dir()?.join(".cache"))).context("set `XDG_CACHE_HOME`")?;
    Ok(caches.join("signet-xtask"))
}
