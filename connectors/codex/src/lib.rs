//! Signet's connector for Codex.

mod health;
mod hooks;
mod install;
mod legacy;
mod transcript;

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;
use signet_core::Host;
use signet_core::connector::{
    Ailment, Connector, Entry, Event, Hook, Instructions, Reply, Route, Run, Session, Spawn, command_hook,
    fields,
};
use signet_core::install::{InstallError, Installation, Setup};
use signet_core::migrate::Leftover;

const ID: &str = "codex";

/// Our handlers lift the cap.
const COMMAND_HOOK: Route = Route { name: "command hook", cap: None };

pub struct Codex;

#[derive(Default, Deserialize)]
struct Payload {
    agent_id: Option<String>,
    transcript_path: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct CallMeta {
    session_id: Option<String>,
    /// A subagent's own id; otherwise the session's.
    thread_id: Option<String>,
}

impl Connector for Codex {
    fn id(&self) -> &'static str {
        ID
    }

    fn title(&self) -> &'static str {
        "Codex"
    }

    fn command(&self) -> &'static str {
        "codex"
    }

    fn install_command(&self) -> &'static str {
        "npm install -g @openai/codex"
    }

    fn config_dir(&self, host: &Host) -> PathBuf {
        host.path_var("CODEX_HOME").unwrap_or_else(|| host.home.join(".codex"))
    }

    fn instructions(&self, host: &Host) -> Instructions {
        let config = self.config_dir(host);
        let slot = config.join("AGENTS.md");
        let candidates = vec![config.join("AGENTS.override.md"), slot.clone()];
        Instructions { candidates, also_read: Vec::new(), link: Some(slot) }
    }

    fn installation(&self, setup: &Setup) -> Result<Installation, InstallError> {
        install::plan(&self.config_dir(&setup.signet.host), setup)
    }

    fn leftovers(&self, setup: &Setup) -> Result<Vec<Leftover>, InstallError> {
        legacy::leftovers(&self.config_dir(&setup.signet.host), setup)
    }

    fn health(&self, setup: &Setup) -> Result<Vec<Ailment>, InstallError> {
        health::ailments(&self.config_dir(&setup.signet.host), setup)
    }

    fn event(&self, hook: Hook, payload: &Value, _host: &Host) -> Option<Event> {
        // A subagent that starts from its parent's history has the briefing already.
        if hook == Hook::SessionStart
            && let Payload { agent_id: Some(_), transcript_path: Some(path) } = fields(payload)
            && transcript::inherits_history(&path)
        {
            return None;
        }
        command_hook::event(hook, payload, COMMAND_HOOK, None)
    }

    fn output(&self, payload: &Value, reply: &Reply) -> String {
        command_hook::output(payload, reply)
    }

    fn tool_session(&self, meta: &Value, _host: &Host) -> Session {
        let meta: CallMeta = fields(meta);
        Session { id: meta.thread_id.or(meta.session_id), ..Session::default() }
    }

    fn transcript_line(&self, line: &str) -> Vec<Entry> {
        transcript::entry(line).into_iter().collect()
    }

    fn spawn(&self, run: &Run, _host: &Host) -> Spawn {
        // Outside a repository `exec` would refuse to start. Its sandbox stays as the user set it.
        Spawn::new(&["exec", "--skip-git-repo-check"])
            .option("--model", run.model.as_deref())
            .option("resume", run.resumed_session())
    }
}
