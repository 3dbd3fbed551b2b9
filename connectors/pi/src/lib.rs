//! Signet's connector for pi.

mod folders;
mod health;
mod history;
mod keys;
mod package;
mod transcript;
mod typed;
mod work;

use std::path::PathBuf;

use serde_json::Value;
use signet_harness::live::{MODEL, PROVIDER};
use signet_harness::{
    Action, Archive, Checkup, Connector, Entry, Event, Harness, History, Hook, Host, InstallError,
    Installation, Instructions, Leftover, LiveCheck, LiveTurn, Opening, Protocol, Run, SessionInfo, Setup,
    Skipped, Spawn, Versions, old_extension, shim,
};

const HARNESS: Harness = Harness {
    id: "pi",
    title: "pi",
    command: "pi",
    install_command: "npm install -g @earendil-works/pi-coding-agent",
    versions: &[Versions {
        oldest: "0.87.0",
        tested: "1.11.0",
        when_older: "the briefing never reaches the model",
    }],
    control_markers: &[],
    protocol: Protocol::Shim,
    has_own_memory: false,
};

/// In the order in which pi tries them.
const INSTRUCTION_FILES: [&str; 5] =
    ["AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"];

pub struct Pi;

impl Connector for Pi {
    fn harness(&self) -> &'static Harness {
        &HARNESS
    }

    fn config_dir(&self, host: &Host) -> PathBuf {
        folders::agent(host)
    }

    fn instructions(&self, host: &Host) -> Instructions {
        let agent = folders::agent(host);
        let candidates = INSTRUCTION_FILES.map(|name| agent.join(name)).into();
        Instructions { candidates, also_read: Vec::new(), link: Some(agent.join("AGENTS.md")) }
    }

    fn installation(&self, setup: &Setup) -> Result<Installation, InstallError> {
        let changes = package::changes(&folders::agent(setup.host), setup, HARNESS.id)?;
        Ok(Installation { changes, ..Installation::default() })
    }

    fn leftovers(&self, setup: &Setup) -> Result<Vec<Leftover>, InstallError> {
        let agents = [folders::agent(setup.host), folders::default_agent(setup.host)];
        old_extension::leftovers(setup, HARNESS.id, &agents, &["SIGNET_MANAGED_PI_EXTENSION"])
    }

    fn health(&self, checkup: &mut Checkup) -> Result<(), InstallError> {
        health::check(&folders::agent(checkup.setup.host), checkup)
    }

    fn event(&self, hook: Hook, payload: &Value, _host: &Host) -> Option<Event> {
        let Event { session, mut action } = HARNESS.protocol.event(hook, payload, &transcript::entries)?;
        if let Action::Prompt { text, .. } = &mut action {
            *text = typed::words(text);
        }
        Some(Event { session: known_by_key(session, payload), action })
    }

    fn tool_session(&self, meta: &Value, _host: &Host) -> SessionInfo {
        known_by_key(shim::tool_session(meta), &meta[shim::SESSION_IN_META])
    }

    fn read_record(&self, record: &str) -> Vec<Entry> {
        transcript::entries(record)
    }

    fn history(&self, host: &Host, archive: &dyn Archive) -> History {
        history::list(host, archive)
    }

    fn open(&self, opening: &Opening, _host: &Host) -> Result<Vec<String>, &'static str> {
        Ok(match *opening {
            Opening::New { message, .. } => vec![message.into()],
            Opening::Resume { session } => vec!["--session".into(), session.into()],
        })
    }

    fn live_turn(&self, check: &LiveCheck) -> Result<LiveTurn, Skipped> {
        let extension = check.scratch.join("provider.mjs");
        let spawn =
            Spawn::new(&["--print", "--no-session", "--offline", "--model", &format!("{PROVIDER}/{MODEL}")])
                .with(&["--extension".into(), extension.clone().into()]);
        Ok(LiveTurn::new(spawn).file(extension, check.provider_extension()).without_network(check))
    }

    fn spawn(&self, run: &Run, _host: &Host) -> Spawn {
        Spawn::new(&["--print"])
            .option("--model", run.model.as_deref())
            .with(&run.arguments)
            .option("--session", run.resumed_session().map(keys::id_in))
    }
}

/// `sent` is the plugin's account of the session.
fn known_by_key(session: SessionInfo, sent: &Value) -> SessionInfo {
    let id = session.id.as_deref().map(|id| keys::of(id, sent["started_at"].as_str()));
    SessionInfo { id, ..session }
}
