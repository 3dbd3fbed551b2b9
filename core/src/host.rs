//! The machine and the moment, as the executable found them.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp, ZonedDateTime};

/// Everything that Signet takes from its surroundings, read once and passed in.
#[derive(Debug, Clone)]
pub struct Host {
    pub home: PathBuf,
    pub cwd: PathBuf,
    /// The path by which plugins call Signet. It survives an upgrade.
    pub exe: PathBuf,
    pub now: ZonedDateTime,
    pub env: BTreeMap<OsString, OsString>,
}

impl Host {
    /// A variable's value. An empty one counts as unset.
    pub fn var(&self, name: &str) -> Option<&str> {
        self.env.get(OsStr::new(name))?.to_str().filter(|value| !value.is_empty())
    }

    /// Whether the user asked for a session without Signet.
    pub fn is_bypassed(&self) -> bool {
        ["SIGNET_BYPASS", "SIGNET_NO_HOOKS"].iter().any(|name| self.var(name) == Some("1"))
    }

    /// A variable that names a path, made absolute.
    pub fn path_var(&self, name: &str) -> Option<PathBuf> {
        let value = self.env.get(OsStr::new(name)).filter(|value| !value.is_empty())?;
        Some(self.resolve(value, &self.cwd))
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

    /// A date after this was written under a wrong clock. Two right ones may differ a little.
    pub fn latest_plausible_time(&self) -> Timestamp {
        self.now.timestamp().checked_add(SignedDuration::from_hours(1)).unwrap_or(Timestamp::MAX)
    }

    /// A moment for people to read, in their own time zone.
    pub fn show_time(&self, at: Timestamp) -> String {
        self.now.time_zone().to_datetime(at).strftime("%Y-%m-%d %H:%M").to_string()
    }

    /// The day of a moment, in the user's time zone.
    pub fn show_date(&self, at: Timestamp) -> String {
        self.now.time_zone().to_datetime(at).date().to_string()
    }

    /// The first `command` on `PATH`.
    pub fn which(&self, command: &str) -> Option<PathBuf> {
        which::which_in(command, self.env.get(OsStr::new("PATH")), &self.cwd).ok()
    }
}
