//! The executable that plugins call. One that came from npm lies in a folder that an upgrade, another version of Node
//! or an emptied npx cache takes away, so plugins call a copy of it in the workspace.

use std::env::consts::EXE_SUFFIX;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use signet_harness::{Host, files, version};

use crate::process::{self, Limits};
use crate::workspace::Workspace;

pub fn for_plugins(host: &Host, workspace: &Workspace) -> PathBuf {
    if is_from_npm(&host.exe) { copy_in(workspace) } else { host.exe.clone() }
}

/// Makes sure that [`for_plugins`] exists, and is no older than this executable.
pub fn provide(host: &Host, workspace: &Workspace) -> io::Result<()> {
    if !is_from_npm(&host.exe) {
        return Ok(());
    }
    let (folder, copy) = (folder_in(workspace), copy_in(workspace));
    files::create_ignored_dir(&workspace.state_dir())?;
    files::create_private_dir(&folder)?;
    let _turn = files::lock_own_folder(&folder);
    // Drafts of a run that was killed, and earlier copies that were still running.
    for stray in files::entries(&folder).into_iter().filter(|path| *path != copy) {
        let _ = fs_err::remove_file(stray);
    }
    if is_same(&host.exe, &copy)? || is_newer(&copy) {
        return Ok(());
    }

    let draft = tempfile::Builder::new().prefix(files::DRAFT).tempfile_in(&folder)?.into_temp_path();
    fs_err::copy(&host.exe, &draft)?;
    files::open_private(&draft)?.sync_all()?;
    // Windows lets a running program be renamed, but not replaced.
    if cfg!(windows) && copy.exists() {
        fs_err::rename(&copy, draft.with_added_extension("old"))?;
    }
    draft.persist(&copy).map_err(|failure| failure.error)
}

/// Brings a copy that exists up to date. npm runs nothing of ours when it upgrades, so each command does this.
pub fn refresh(host: &Host, workspace: &Workspace) -> io::Result<()> {
    if is_from_npm(&host.exe) && folder_in(workspace).exists() { provide(host, workspace) } else { Ok(()) }
}

/// Removes the copy, unless it is among the executables that are `called`.
pub(super) fn remove_unless(called: &[PathBuf], workspace: &Workspace) -> io::Result<()> {
    if called.iter().any(|executable| files::same(executable, &copy_in(workspace))) {
        return Ok(());
    }
    files::optional(fs_err::remove_dir_all(folder_in(workspace))).map(drop)
}

fn is_from_npm(executable: &Path) -> bool {
    executable.iter().any(|folder| folder == "node_modules")
}

fn folder_in(workspace: &Workspace) -> PathBuf {
    workspace.state_dir().join("bin")
}

fn copy_in(workspace: &Workspace) -> PathBuf {
    folder_in(workspace).join(format!("signet{EXE_SUFFIX}"))
}

fn is_same(running: &Path, copy: &Path) -> io::Result<bool> {
    let Some(copied) = files::optional(fs_err::metadata(copy))? else { return Ok(false) };
    let running_file = fs_err::metadata(running)?;
    let look_alike = copied.len() == running_file.len() && copied.permissions() == running_file.permissions();
    Ok(look_alike && fs_err::read(running)? == fs_err::read(copy)?)
}

/// A later release may have migrated the store, which this one could not open.
fn is_newer(copy: &Path) -> bool {
    version_of(copy).is_some_and(|copied| version::compare(&copied, env!("CARGO_PKG_VERSION")).is_gt())
}

/// `None` if it does not run.
pub(crate) fn version_of(executable: &Path) -> Option<String> {
    let mut command = Command::new(executable);
    command.arg("--version");
    let limits = Limits { time: Duration::from_secs(10), bytes: 256 };
    let finished = process::run(command, Vec::new(), limits).ok()?;
    version::printed_in(&String::from_utf8_lossy(&finished.stdout.bytes)).map(Into::into)
}
