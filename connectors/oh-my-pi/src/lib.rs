//! Signet's connector for oh-my-pi.

mod folders;
mod health;
mod history;
mod live;
mod transcript;
mod work;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use signet_harness::{
    Archive, Change, Checkup, Connector, Entry, Harness, History, Host, InstallError, Installation,
    Instructions, Leftover, LiveCheck, LiveTurn, Opening, Protocol, Run, Setup, Skipped, Spawn, Versions,
    old_extension, plugin, shim,
};

const HARNESS: Harness = Harness {
    id: "oh-my-pi",
    title: "oh-my-pi",
    command: "omp",
    install_command: "bun install -g @oh-my-pi/pi-coding-agent",
    versions: &[Versions { oldest: "17.3.5", tested: "18.2.3", when_older: "nothing has been tested" }],
    control_markers: &[],
    protocol: Protocol::Shim,
    has_own_memory: false,
};

pub struct OhMyPi;

impl Connector for OhMyPi {
    fn harness(&self) -> &'static Harness {
        &HARNESS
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
        let folders = folders::plugins(setup.host);
        let changes = folders.iter().flat_map(|plugins| self.package(plugins, setup)).collect();
        Ok(Installation { changes, ..Installation::default() })
    }

    fn leftovers(&self, setup: &Setup) -> Result<Vec<Leftover>, InstallError> {
        let agents = [folders::agent(setup.host), setup.host.home.join(".omp/agent")];
        old_extension::leftovers(setup, HARNESS.id, &agents, &["SIGNET_MANAGED_OH_MY_PI_EXTENSION"])
    }

    fn health(&self, checkup: &mut Checkup) -> Result<(), InstallError> {
        health::check(checkup)
    }

    fn read_record(&self, record: &str) -> Vec<Entry> {
        transcript::entries(record)
    }

    fn history(&self, host: &Host, archive: &dyn Archive) -> History {
        history::list(host, archive)
    }

    fn open(&self, opening: &Opening, _host: &Host) -> Result<Vec<String>, &'static str> {
        Ok(match *opening {
            Opening::New { message, .. } => vec!["--allow-home".into(), message.into()],
            Opening::Resume { session } => vec!["--allow-home".into(), "--resume".into(), session.into()],
        })
    }

    fn live_turn(&self, check: &LiveCheck) -> Result<LiveTurn, Skipped> {
        Ok(live::turn(check))
    }

    fn spawn(&self, run: &Run, _host: &Host) -> Spawn {
        // Started in the home folder, oh-my-pi would move to a temporary one, and so out of the project.
        Spawn::new(&["--print", "--allow-home"])
            .option("--model", run.model.as_deref())
            .with(&run.arguments)
            .option("--resume", run.resumed_session())
    }
}

impl OhMyPi {
    /// The plugin in one profile, registered as `omp plugin link` would.
    fn package(&self, plugins: &Path, setup: &Setup) -> [Change; 6] {
        let (folder, lock) = (plugins.join("node_modules/signet"), plugins.join(folders::LOCK_FILE));
        let manifest =
            plugin::manifest([("type", json!("module")), ("omp", json!({"extensions": ["./index.js"]}))]);
        [
            shim::file(&folder, setup, HARNESS.id),
            Change::file(folder.join("index.js"), include_str!("../plugin/index.js")),
            Change::json_file(folder.join("package.json"), &manifest),
            Change::set(&lock, &["plugins", "signet", "version"], plugin::VERSION),
            Change::set(&lock, &["plugins", "signet", "enabledFeatures"], Value::Null),
            Change::set(&lock, &["plugins", "signet", "enabled"], true),
        ]
    }
}
