//! Where pinned programs are kept: outside the checkout, and shared by all checkouts.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The folder of a `NAME@VERSION`, which `install` fills if it has not done so before.
pub fn folder_of(package: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let folder = root()?.join(package.trim_start_matches('@').replace('/', "-"));
    // An interrupted install leaves a folder that looks whole.
    let finished = folder.join("installed");
    if !finished.exists() {
        eprintln!("Installing {package} in {}", folder.display());
        fs_err::create_dir_all(&folder)?;
        install(&folder)?;
        fs_err::write(finished, "")?;
    }
    Ok(folder)
}

fn root() -> Result<PathBuf> {
    let named = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let caches = named.or_else(|| Some(env::home_dir()?.join(".cache"))).context("set `XDG_CACHE_HOME`")?;
    Ok(caches.join("signet-xtask"))
}
