//! The machine and the moment, as the executable found them.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::clock::Clock;

/// Tells hooks that their session is a check, and names its scratch folder.
pub const LIVE_CHECK: &str = "SIGNET_LIVE_CHECK";

/// Everything that Signet takes from its surroundings, read once and passed in.
#[derive(Debug, Clone)]
pub struct Host {
    pub home: PathBuf,
    pub cwd: PathBuf,
    /// The path by which plugins call Signet. It survives an upgrade.
    pub exe: PathBuf,
    pub clock: Clock,
    /// The user asked for a session without Signet.
    pub is_bypassed: bool,
    pub env: BTreeMap<OsString, OsString>,
}

impl Host {
    /// A variable's value. An empty one counts as unset.
    pub fn var(&self, name: &str) -> Option<&str> {
        self.env.get(OsStr::new(name))?.to_str().filter(|value| !value.is_empty())
    }

    /// A variable that names a path, made absolute.
    pub fn path_var(&self, name: &str) -> Option<PathBuf> {
        let value = self.env.get(OsStr::new(name)).filter(|value| !value.is_empty())?;
        Some(self.resolve(value, &self.cwd))
    }

    /// The scratch folder of `signet doctor --live`, if that started this session.
    pub fn live_check(&self) -> Option<PathBuf> {
        self.path_var(LIVE_CHECK)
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

    /// Whether the system would start the program at `path`.
    pub fn can_run(&self, path: &Path) -> bool {
        let is_empty = path.metadata().is_ok_and(|metadata| metadata.len() == 0);
        !is_empty && which::which_in(path, None::<&OsStr>, &self.cwd).is_ok()
    }

    /// The first `command` on `PATH`.
    pub fn which(&self, command: &str) -> Option<PathBuf> {
        which::which_in(command, self.env.get(OsStr::new("PATH")), &self.cwd).ok()
    }
}

/// Whether a process has this id. Where that cannot be told, it is taken to.
pub fn is_process_running(pid: u32) -> bool {
    #[cfg(unix)]
    return i32::try_from(pid)
        .ok()
        .and_then(rustix::process::Pid::from_raw)
        .is_some_and(|pid| rustix::process::test_kill_process(pid) != Err(rustix::io::Errno::SRCH));
    #[cfg(not(unix))]
    return pid != 0;
}
