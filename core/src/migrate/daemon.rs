//! An old Signet that is still alive: its daemon, or its executable ahead of ours.

use std::io::Read;
use std::path::{Path, PathBuf};

use signet_harness::host::{self, Host};
use signet_harness::{InstallError, files};

use super::import::layout::OldLayout;
use crate::workspace::Workspace;

/// The daemon would put back all that an install removes.
pub fn refuse_if_running(host: &Host, workspace: &Workspace) -> Result<(), InstallError> {
    let folders = [OldLayout::of(workspace)?.runtime, workspace.join(".daemon"), workspace.join("runtime")];
    let pid_in = |file: &Path| {
        files::read_text(file).ok()??.trim().parse().ok().filter(|pid| host::is_process_running(*pid))
    };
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
            host.show(&file),
        ),
    })
}

/// The `signet` that a shell would run, if that is not this one.
pub fn old_executable_on_path(host: &Host) -> Option<PathBuf> {
    host.which("signet").filter(|first| !files::same(first, &host.exe) && is_old(first))
}

/// The old one is a script, or is kept among JavaScript packages. So is our own launcher, which names its package.
fn is_old(executable: &Path) -> bool {
    let mut start = Vec::new();
    let _ = fs_err::File::open(executable).and_then(|file| file.take(4 << 10).read_to_end(&mut start));
    let clues = format!("{} {}", String::from_utf8_lossy(&start), files::canonical(executable).display());
    (clues.starts_with("#!") || clues.contains("node_modules")) && !clues.contains("signet-briefing")
}
