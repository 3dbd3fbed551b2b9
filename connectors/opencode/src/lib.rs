//! Signet's connector for OpenCode.

mod health;
mod history;
mod install;
mod legacy;
mod live;
mod settings;
mod transcript;

use std::path::PathBuf;

use signet_harness::{
    Archive, Checkup, Connector, Entry, Harness, History, Host, InstallError, Installation, Instructions,
    Leftover, LiveCheck, LiveTurn, Opening, Protocol, Run, Setup, Skipped, Spawn, Versions,
};

const HARNESS: Harness = Harness {
    id: install::ID,
    title: "OpenCode",
    command: "opencode",
    install_command: "npm install -g opencode-ai",
    versions: &[
        Versions { oldest: "1.15.13", tested: "1.19.5", when_older: "nothing has been tested" },
        Versions { oldest: "2.2.5", tested: "2.2.5", when_older: "turns may not be captured" },
    ],
    control_markers: &[],
    protocol: Protocol::Shim,
    has_own_memory: false,
};

pub struct OpenCode;

impl Connector for OpenCode {
    fn harness(&self) -> &'static Harness {
        &HARNESS
    }

    /// `OPENCODE_CONFIG_DIR` only adds a folder: the plugins here load all the same.
    fn config_dir(&self, host: &Host) -> PathBuf {
        host.config_home().join("opencode")
    }

    fn instructions(&self, host: &Host) -> Instructions {
        let slot =
            host.path_var("OPENCODE_CONFIG_DIR").unwrap_or_else(|| self.config_dir(host)).join("AGENTS.md");
        let opted_out = settings::is_on(host, "OPENCODE_DISABLE_CLAUDE_CODE")
            || settings::is_on(host, "OPENCODE_DISABLE_CLAUDE_CODE_PROMPT");
        let mut candidates = vec![slot.clone()];
        if !opted_out {
            candidates.push(host.home.join(".claude/CLAUDE.md"));
        }
        Instructions { candidates, also_read: Vec::new(), link: Some(slot) }
    }

    fn reads_fallback_instructions(&self, version: Option<&str>) -> bool {
        !settings::is_second(version)
    }

    fn installation(&self, setup: &Setup) -> Result<Installation, InstallError> {
        Ok(install::plan(&self.config_dir(setup.host), setup))
    }

    fn leftovers(&self, setup: &Setup) -> Result<Vec<Leftover>, InstallError> {
        legacy::leftovers(&self.config_dir(setup.host), setup)
    }

    fn health(&self, checkup: &mut Checkup) -> Result<(), InstallError> {
        health::check(&self.config_dir(checkup.setup.host), checkup)
    }

    fn read_record(&self, record: &str) -> Vec<Entry> {
        transcript::entries(record)
    }

    fn folder_of_record(&self, record: &str) -> Option<PathBuf> {
        transcript::v2::new_folder(record)
    }

    fn history(&self, host: &Host, archive: &dyn Archive) -> History {
        history::list(host, archive)
    }

    fn open(&self, opening: &Opening, _host: &Host) -> Result<Vec<String>, &'static str> {
        Ok(match *opening {
            Opening::New { message, version, .. } => {
                let args = settings::own_server(version).into_iter().chain(["--prompt", message]);
                args.map(String::from).collect()
            }
            Opening::Resume { session } => vec!["--session".into(), session.into()],
        })
    }

    fn live_turn(&self, check: &LiveCheck) -> Result<LiveTurn, Skipped> {
        live::turn(check)
    }

    fn spawn(&self, run: &Run, _host: &Host) -> Spawn {
        Spawn::new(&["run"])
            .flag(settings::own_server(run.version.as_deref()))
            .option("--model", run.model.as_deref())
            .with(&run.arguments)
            .option("--session", run.resumed_session())
    }
}
