//! Where OpenClaw keeps its state and configuration, given its profiles and relocation variables.

use std::path::PathBuf;

use serde::Deserialize;
use signet_harness::{Host, Setup, files, host};

pub struct Profile {
    pub state: PathBuf,
    pub config: PathBuf,
}

#[derive(Deserialize)]
struct Lock {
    pid: u32,
    /// A local turn takes the same lock, but listens on no port.
    port: Option<u16>,
}

impl Profile {
    /// What a bare `openclaw` uses.
    pub fn active(host: &Host) -> Self {
        let state = host.path_var("OPENCLAW_STATE_DIR").unwrap_or_else(|| {
            // Creating the first would hide the second.
            preferred(home(host).join(".openclaw"), home(host).join(".clawdbot"))
        });
        let profile = Self::at(state);
        Self { config: host.path_var("OPENCLAW_CONFIG_PATH").unwrap_or(profile.config), ..profile }
    }

    /// The active profile, and unless a variable singles that out, each one that `--profile` has made.
    pub fn all(host: &Host) -> Vec<Self> {
        let named: Vec<_> = files::entries(&home(host))
            .into_iter()
            .filter(|path| {
                path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(".openclaw-"))
            })
            .filter(|path| path.join("openclaw.json").is_file())
            .filter(|_| host.var("OPENCLAW_STATE_DIR").or(host.var("OPENCLAW_CONFIG_PATH")).is_none())
            .collect();
        [Self::active(host)].into_iter().chain(named.into_iter().map(Self::at)).collect()
    }

    fn at(state: PathBuf) -> Self {
        Self { config: preferred(state.join("openclaw.json"), state.join("clawdbot.json")), state }
    }

    /// Where the default agent works.
    pub fn workspace(&self, setup: &Setup) -> PathBuf {
        let config = setup.config(&self.config).unwrap_or_default();
        match config["agents"]["defaults"]["workspace"].as_str() {
            Some(folder) => setup.host.resolve(folder, &setup.host.home),
            None => self.state.join("workspace"),
        }
    }

    pub fn has_gateway(&self) -> bool {
        files::below(&self.state.join("tmp"), 1, &[".lock"])
            .into_iter()
            .filter_map(|file| serde_json::from_slice::<Lock>(&fs_err::read(file).ok()?).ok())
            .any(|lock| lock.port.is_some() && host::is_process_running(lock.pid))
    }
}

pub fn home(host: &Host) -> PathBuf {
    host.path_var("OPENCLAW_HOME").unwrap_or_else(|| host.home.clone())
}

/// The current name, unless only the former one exists.
fn preferred(current: PathBuf, former: PathBuf) -> PathBuf {
    if !current.exists() && former.exists() { former } else { current }
}
