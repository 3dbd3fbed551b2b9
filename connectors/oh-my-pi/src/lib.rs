//! Signet's connector for oh-my-pi.

mod folders;
mod health;
mod legacy;
mod transcript;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use signet_core::Host;
use signet_core::connector::{
    Ailment, Connector, Entry, Event, Hook, Instructions, Reply, Run, Session, Spawn, shim,
};
use signet_core::install::{Change, InstallError, Installation, Setup};
use signet_core::migrate::Leftover;

/// Not Signet's version, which an upgrade would outdate.
const VERSION: &str = "1.0.0";
const LOCK_FILE: &str = "omp-plugins.lock.json";

pub struct OhMyPi;

impl Connector for OhMyPi {
    fn id(&self) -> &'static str {
        "oh-my-pi"
    }

    fn title(&self) -> &'static str {
        "oh-my-pi"
    }

    fn command(&self) -> &'static str {
        "omp"
    }

    fn install_command(&self) -> &'static str {
        "bun install -g @oh-my-pi/pi-coding-agent"
    }

    fn config_dir(&self, host: &Host) -> PathBuf {
        folders::root(host)
    }

    fn instructions(&self, host: &Host) -> Instructions {
        let slot = folders::agent(host).join("AGENTS.md");
        let mut candidates = vec![slot.clone()];
        // Merely setting this variable makes oh-my-pi read Claude Code's files.
        candidates.extend(host.path_var("CLAUDE_CONFIG_DIR").map(|claude| claude.join("CLAUDE.md")));
        candidates.push(host.home.join(".agents/AGENTS.md"));
        Instructions { candidates, also_read: Vec::new(), link: Some(slot) }
    }

    fn installation(&self, setup: &Setup) -> Result<Installation, InstallError> {
        let folders = folders::plugins(&setup.signet.host);
        let changes = folders.iter().flat_map(|plugins| self.package(plugins, setup)).collect();
        Ok(Installation { changes, ..Installation::default() })
    }

    fn leftovers(&self, setup: &Setup) -> Result<Vec<Leftover>, InstallError> {
        legacy::leftovers(setup)
    }

    fn health(&self, setup: &Setup) -> Result<Vec<Ailment>, InstallError> {
        health::ailments(setup)
    }

    fn event(&self, hook: Hook, payload: &Value, _host: &Host) -> Option<Event> {
        shim::event(hook, payload)
    }

    fn output(&self, _payload: &Value, reply: &Reply) -> String {
        shim::output(reply)
    }

    fn tool_session(&self, meta: &Value, _host: &Host) -> Session {
        shim::tool_session(meta)
    }

    fn transcript_line(&self, line: &str) -> Vec<Entry> {
        transcript::entry(line).into_iter().collect()
    }

    fn spawn(&self, run: &Run, _host: &Host) -> Spawn {
        // Started in the home folder, oh-my-pi would move to a temporary one, and so out of the project.
        Spawn::new(&["--print", "--allow-home"])
            .option("--model", run.model.as_deref())
            .option("--resume", run.resumed_session())
    }
}

impl OhMyPi {
    /// The plugin in one profile, registered as `omp plugin link` would.
    fn package(&self, plugins: &Path, setup: &Setup) -> [Change; 6] {
        let (folder, lock) = (plugins.join("node_modules/signet"), plugins.join(LOCK_FILE));
        let manifest = json!({
            "name": "signet",
            "version": VERSION,
            "description": "One briefing and one memory for all your coding agents",
            "type": "module",
            "omp": {"extensions": ["./index.js"]},
        });
        [
            shim::file(&folder, setup, self.id()),
            Change::file(folder.join("index.js"), include_str!("../plugin/index.js")),
            Change::json_file(folder.join("package.json"), &manifest),
            Change::set(&lock, &["plugins", "signet", "version"], VERSION),
            Change::set(&lock, &["plugins", "signet", "enabledFeatures"], Value::Null),
            Change::set(&lock, &["plugins", "signet", "enabled"], true),
        ]
    }
}
