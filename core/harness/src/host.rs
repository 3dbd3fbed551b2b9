//! The machine and the moment, as the executable found them.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::clock::Clock;
use crate::system::System;

/// Tells hooks that their session is a check, and names its scratch folder.
pub const LIVE_CHECK: &str = "SIGNET_LIVE_CHECK";

/// Everything that Signet takes from its surroundings, read once and passed in.
#[derive(Debug, Clone)]
pub struct Host {
    pub system: System,
    pub home: PathBuf,
    pub cwd: PathBuf,
    /// This executable, by the path that it was called by.
    pub exe: PathBuf,
    pub clock: Clock,
    /// The user asked for a session without Signet.
    pub is_bypassed: bool,
    pub env: BTreeMap<OsString, OsString>,
}

impl Host {
    /// A variable's value. An empty one counts as unset.
    pub fn var(&self, name: &str) -> Option<&str> {
        self.var_os(name)?.to_str()
    }

    fn var_os(&self, name: &str) -> Option<&OsString> {
        let value = match self.system {
            System::Unix => self.env.get(OsStr::new(name))?,
            // Case does not count there, and `PATH` is usually `Path`.
            System::Windows => self.env.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?.1,
        };
        if value.is_empty() { None } else { Some(value) }
    }

    /// A variable that names a path, made absolute.
    pub fn path_var(&self, name: &str) -> Option<PathBuf> {
        Some(self.resolve(self.var_os(name)?, &self.cwd))
    }

    /// The scratch folder of `signet doctor --live`, if that started this session. Something that a check has
    /// started, such as a tmux server, may pass the variable on when the check is long over.
    pub fn live_check(&self) -> Option<PathBuf> {
        self.path_var(LIVE_CHECK).filter(|scratch| scratch.is_dir())
    }

    /// `$XDG_CONFIG_HOME`, or its default.
    pub fn config_home(&self) -> PathBuf {
        self.path_var("XDG_CONFIG_HOME").unwrap_or_else(|| self.home.join(".config"))
    }

    /// `$XDG_DATA_HOME`, or its default.
    pub fn data_home(&self) -> PathBuf {
        self.path_var("XDG_DATA_HOME").unwrap_or_else(|| self.home.join(".local/share"))
    }

    /// A path as a user writes it: `~` is the home, and a relative path starts at `base`.
    pub fn resolve(&self, path: impl AsRef<Path>, base: &Path) -> PathBuf {
        let path = path.as_ref();
        let joined = path.strip_prefix("~").map_or_else(|_| base.join(path), |rest| self.home.join(rest));
        joined.components().collect()
    }

    /// A path for people to read, with the home as `~`.
    pub fn show(&self, path: &Path) -> String {
        match path.strip_prefix(&self.home) {
            Ok(rest) if rest.as_os_str().is_empty() => "~".into(),
            Ok(rest) => Path::new("~").join(rest).display().to_string(),
            Err(_) => path.display().to_string(),
        }
    }

    /// The first `command` on `PATH`.
    pub fn which(&self, command: &str) -> Option<PathBuf> {
        which::which_in(command, self.var_os("PATH"), &self.cwd).ok()
    }

    /// A command for a program as a user names it.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        match self.system {
            System::Unix => Command::new(program),
            // By itself Windows finds only `.exe` files, and npm installs `.cmd` files.
            System::Windows => match which::which_in(&program, self.var_os("PATH"), &self.cwd) {
                Ok(found) => Command::new(found),
                Err(_) => Command::new(program),
            },
        }
    }

    /// Takes all of the user's variables from `command` but those that any program needs, and gives it another home.
    pub fn isolate(&self, command: &mut Command, home: &Path) {
        let (kept, folders): (&[&str], &[&str]) = match self.system {
            System::Unix => (&["PATH"], &["HOME", "TMPDIR"]),
            // Without `SystemRoot`, Node does not even start.
            System::Windows => (
                &["PATH", "PATHEXT", "SystemRoot", "SystemDrive", "windir", "ComSpec"],
                &["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP"],
            ),
        };
        command.env_clear();
        command.envs(kept.iter().filter_map(|name| Some((name, self.var_os(name)?))));
        command.envs(folders.iter().map(|name| (name, home)));
    }
}

/// A command that runs `script` in `/bin/sh`.
#[cfg(unix)]
pub fn shell_command(script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script]);
    command
}

/// A command that runs `script` in `cmd`, which does not undo the usual escaping of an argument. With `/S` it takes off
/// the outer quotes, and leaves all others.
#[cfg(windows)]
pub fn shell_command(script: &str) -> Command {
    let mut command = Command::new("cmd");
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/D /S /C \"{script}\""));
    command
}

/// Whether a process has this id. Where that cannot be told, it is taken to.
#[cfg(unix)]
pub fn is_process_running(pid: u32) -> bool {
    i32::try_from(pid)
        .ok()
        .and_then(rustix::process::Pid::from_raw)
        .is_some_and(|pid| rustix::process::test_kill_process(pid) != Err(rustix::io::Errno::SRCH))
}

/// Whether a process has this id. Where that cannot be told, it is taken to.
#[cfg(windows)]
#[allow(unsafe_code)]
pub fn is_process_running(pid: u32) -> bool {
    use windows_sys::Win32::Foundation::{CloseHandle, ERROR_INVALID_PARAMETER, GetLastError, WAIT_OBJECT_0};
    use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_SYNCHRONIZE, WaitForSingleObject};

    // SAFETY: the calls take no pointer, and the handle is used only between its opening and its closing.
    unsafe {
        let process = OpenProcess(PROCESS_SYNCHRONIZE, 0, pid);
        if process.is_null() {
            return GetLastError() != ERROR_INVALID_PARAMETER;
        }
        // An ended process keeps its id for as long as anyone has it open.
        let has_ended = WaitForSingleObject(process, 0) == WAIT_OBJECT_0;
        CloseHandle(process);
        !has_ended
    }
}
