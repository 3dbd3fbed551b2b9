//! Signet's connector for Codex.

mod forwarded;
mod health;
mod history;
mod hooks;
mod install;
mod legacy;
mod live;
mod names;
mod titles;
mod transcript;
mod typed;
mod unbriefed;
mod work;

use std::path::PathBuf;

use names::ID;
use serde::Deserialize;
use serde_json::Value;
use signet_harness::{
    Action, Archive, Checkup, Connector, Entry, Event, Harness, History, Hook, Host, InstallError,
    Installation, Instructions, Leftover, LiveCheck, LiveTurn, Opening, Protocol, Role, Route, Run,
    SessionInfo, Setup, Skipped, Spawn, ToolServer, Transcript, Versions, fields, row,
};

/// Our handlers lift the cap.
const COMMAND_HOOK: Route = Route { name: "command hook", cap: None };

const HARNESS: Harness = Harness {
    id: ID,
    title: "Codex",
    command: "codex",
    install_command: "npm install -g @openai/codex",
    versions: &[Versions { oldest: "0.145.0", tested: "0.177.4", when_older: "no briefing arrives" }],
    control_markers: &[],
    protocol: Protocol::CommandHook(COMMAND_HOOK),
    has_own_memory: false,
};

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
    fn harness(&self) -> &'static Harness {
        &HARNESS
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
        install::plan(&self.config_dir(setup.host), setup)
    }

    fn leftovers(&self, setup: &Setup) -> Result<Vec<Leftover>, InstallError> {
        legacy::leftovers(&self.config_dir(setup.host), setup)
    }

    fn health(&self, checkup: &mut Checkup) -> Result<(), InstallError> {
        health::check(&self.config_dir(checkup.setup.host), checkup)
    }

    fn event(&self, hook: Hook, payload: &Value, host: &Host) -> Option<Event> {
        let mut event =
            HARNESS.protocol.event(hook, payload, &transcript::entries)?.keeping_typed(typed::words);
        if let Action::Capture(Transcript::File { extra, .. }) = &mut event.action
            && let Some(thread) = &event.session.id
        {
            extra.extend(titles::latest(&self.config_dir(host), thread));
        }
        // A subagent that starts from its parent's history has the briefing already.
        if hook == Hook::SessionStart
            && let Payload { agent_id: Some(_), transcript_path: Some(path) } = fields(payload)
            && transcript::inherits_history(&path)
        {
            return Some(Event { action: Action::StartBriefed, ..event });
        }
        Some(event)
    }

    fn lacks_briefing(&self, payload: &Value) -> bool {
        match fields(payload) {
            Payload { agent_id: None, transcript_path: Some(path) } => {
                unbriefed::has_replied_unbriefed(&path).unwrap_or(false)
            }
            _ => false,
        }
    }

    fn tool_server(&self) -> ToolServer {
        ToolServer { has_few_variables: true, must_leave_its_group: true }
    }

    fn shell_variables(&self, setup: &Setup) -> Vec<(String, String)> {
        let config = setup.config(&self.config_dir(setup.host).join("config.toml")).unwrap_or_default();
        let set = config["shell_environment_policy"]["set"].as_object().into_iter().flatten();
        set.filter_map(|(name, value)| Some((name.clone(), value.as_str()?.into()))).collect()
    }

    fn tool_session(&self, meta: &Value, _host: &Host) -> SessionInfo {
        let meta: CallMeta = fields(meta);
        let role = match (&meta.thread_id, &meta.session_id) {
            (Some(thread), Some(session)) if thread != session => Role::Worker,
            _ => Role::Lead,
        };
        SessionInfo { id: meta.thread_id.or(meta.session_id), role, ..SessionInfo::default() }
    }

    fn read_record(&self, record: &str) -> Vec<Entry> {
        transcript::entries(record)
    }

    fn folder_of_record(&self, record: &str) -> Option<PathBuf> {
        if !row::has_any(record, &[r#""turn_context""#]) {
            return None;
        }
        row::parse(record)["payload"]["cwd"].as_str().map(PathBuf::from)
    }

    fn history(&self, host: &Host, archive: &dyn Archive) -> History {
        history::list(&self.config_dir(host), archive)
    }

    fn open(&self, opening: &Opening, _host: &Host) -> Result<Vec<String>, &'static str> {
        Ok(match *opening {
            Opening::New { message, .. } => vec![message.into()],
            Opening::Resume { session } => vec!["resume".into(), session.into()],
        })
    }

    fn live_turn(&self, check: &LiveCheck) -> Result<LiveTurn, Skipped> {
        live::turn(&self.config_dir(check.setup.host), check)
    }

    fn spawn(&self, run: &Run, _host: &Host) -> Spawn {
        // Outside a repository `exec` would refuse to start. Its sandbox stays as the user set it.
        Spawn::new(&["exec", "--skip-git-repo-check"])
            .option("--model", run.model.as_deref())
            .with(&run.arguments)
            .option("resume", run.resumed_session())
    }
}
