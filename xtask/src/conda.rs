//! Pinned programs from conda-forge.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{cache, shell};

pub fn is_available() -> bool {
    which::which("micromamba").is_ok()
}

/// Installs each `NAME=VERSION` in one environment, unless the cache has it, and gives the folder of its commands.
pub fn install(packages: &[&str]) -> Result<PathBuf> {
    let name = packages.join("+").replace('=', "@");
    Ok(cache::folder_of(&name, |folder| create(folder, packages))?.join("bin"))
}

pub fn create(folder: &Path, packages: &[&str]) -> Result<()> {
    let micromamba = which::which("micromamba")
        .with_context(|| format!("install {}, or else micromamba", packages.join(" and ")))?;
    // It refuses a folder that it did not make.
    fs_err::remove_dir_all(folder)?;
    let mut create = Command::new(micromamba);
    create.args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]);
    shell::run(create.arg("--prefix").arg(folder).args(packages))
}
