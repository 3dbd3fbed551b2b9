//! An old Signet that is still alive: its daemon, or its executable ahead of ours.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::import::layout::Layout;
use crate::install::InstallError;
use crate::{Signet, files};

/// The daemon would put back all that an install removes.
pub fn refuse_if_running(signet: &Signet) -> Result<(), InstallError> {
    let folders = [
        Layout::of(&signet.workspace)?.runtime,
        signet.workspace.join(".daemon"),
        signet.workspace.join("runtime"),
    ];
    let pid_in = |file: &Path| files::read_text(file).ok()??.trim().parse().ok().filter(|pid| is_alive(*pid));
    let running =
        folders.iter().map(|folder| folder.join("pid")).find_map(|file| Some((pid_in(&file)?, file)));
    let Some((pid, file)) = running else { return Ok(()) };
    Err(InstallError::Refused {
        problem: format!(
            "the old Signet's daemon is running (process {pid}), and would undo this; nothing was changed"
        ),
        remedy: format!(
            "stop it with the old `signet stop`, or `kill {pid}`, and disable its service if it has one \
             (`systemctl --user disable --now signet`, or `launchctl unload \
             ~/Library/LaunchAgents/ai.signet.daemon.plist`); if that process is something else, delete `{}`",
            signet.host.show(&file),
        ),
    })
}

/// The `signet` that a shell would run, if that is not this one.
pub fn old_executable_on_path(signet: &Signet) -> Option<PathBuf> {
    signet.host.which("signet").filter(|first| !files::same(first, &signet.host.exe) && is_old(first))
}

/// The old one is a script, or is kept among JavaScript packages.
fn is_old(executable: &Path) -> bool {
    let mut start = [0; 2];
    let is_script = fs_err::File::open(executable).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"#!";
    is_script || files::canonical(executable).components().any(|part| part.as_os_str() == "node_modules")
}

/// Asks for the process's group, which sends it no signal.
#[cfg(unix)]
fn is_alive(pid: i32) -> bool {
    use rustix::process::{Pid, getpgid};
    pid > 0 && Pid::from_raw(pid).is_some_and(|pid| getpgid(Some(pid)) != Err(rustix::io::Errno::SRCH))
}

#[cfg(not(unix))]
fn is_alive(_pid: i32) -> bool {
    true
}
