//! Signet's connector for Claude Code.

mod health;
mod history;
mod install;
mod instructions;
mod legacy;
mod live;
mod memory;
mod places;
mod transcript;
mod typed;
mod work;

use std::io;
use std::path::{Path, PathBuf};

use places::{ID, TOOL_PREFIX};
use serde::Deserialize;
use serde_json::Value;
use signet_harness::{
    Action, Archive, Checkup, Connector, Entry, Event, Harness, History, Hook, Host, InstallError,
    Installation, Instructions, Leftover, LiveCheck, LiveTurn, Opening, OwnMemory, Protocol, Role, Route,
    Run, SessionInfo, Setup, Skipped, Spawn, Versions, command_hook, fields, row,
};

const MODULE: Route = Route { name: "hooks module", cap: None };
/// Modules depend on a remote switch and can be barred by policy, so this stands by. Past its cap
/// the model gets only a preview.
const COMMAND_HOOK: Route = Route { name: "command hook", cap: Some(10_000) };

const HARNESS: Harness = Harness {
    id: ID,
    title: "Claude Code",
    command: "claude",
    install_command: "npm install -g @anthropic-ai/claude-code",
    versions: &[Versions { oldest: "2.1.157", tested: "2.1.358", when_older: "no briefing arrives" }],
    // Without the `>`, since a model reads a tag with attributes as the same tag.
    control_markers: &["<system-reminder", "</system-reminder"],
    protocol: Protocol::CommandHook(COMMAND_HOOK),
    has_own_memory: true,
};

pub struct ClaudeCode;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload {
    /// Set by `plugin/register.js`.
    from_module: bool,
    session_id: Option<String>,
    agent_id: Option<String>,
    agent_type: Option<String>,
    tool_name: String,
    tool_use_id: Option<String>,
    last_assistant_message: Option<String>,
}

impl Connector for ClaudeCode {
    fn harness(&self) -> &'static Harness {
        &HARNESS
    }

    fn config_dir(&self, host: &Host) -> PathBuf {
        host.path_var("CLAUDE_CONFIG_DIR").unwrap_or_else(|| host.home.join(".claude"))
    }

    fn instructions(&self, host: &Host) -> Instructions {
        instructions::global(&self.config_dir(host), host)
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
        let own: Payload = fields(payload);
        // The module names its session, because a nested `claude` inherits the variable.
        let module_runs =
            own.session_id.is_some() && own.session_id.as_deref() == host.var("SIGNET_MODULE_SESSION");
        match hook {
            Hook::SessionStart if own.from_module => command_hook::event(hook, payload, MODULE, None),
            Hook::SessionStart if module_runs => {
                let Event { session, .. } = command_hook::event(hook, payload, MODULE, None)?;
                // The module briefs a subagent too, but does not say whose it is.
                if session.started_by.is_some() {
                    Some(Event { session, action: Action::StartBriefed })
                } else {
                    None
                }
            }
            // The summariser of a compaction stops as a subagent with no type.
            Hook::SessionEnd if own.agent_type.as_deref() == Some("") => None,
            Hook::ToolApproval => Some(Event {
                session: SessionInfo {
                    id: own.session_id,
                    tool_call: own.tool_use_id,
                    role: if own.agent_id.is_some() { Role::Worker } else { Role::Lead },
                    ..self.tool_session(payload, host)
                },
                action: Action::ApproveTool(own.tool_name.strip_prefix(TOOL_PREFIX)?.to_owned()),
            }),
            _ => {
                let event = command_hook::event(hook, payload, COMMAND_HOOK, own.last_assistant_message)?;
                Some(event.keeping_typed(typed::words))
            }
        }
    }

    fn folder_of_record(&self, record: &str) -> Option<PathBuf> {
        // A tool's input or result may have such a field too, and comes earlier.
        let start = record.rfind(r#""cwd":"#)?;
        row::string_after(&record[start..], r#""cwd":"#).map(PathBuf::from)
    }

    fn tool_session(&self, meta: &Value, host: &Host) -> SessionInfo {
        SessionInfo {
            // The session in which the server was started, which `/clear` and `/resume` leave.
            id: host.var("CLAUDE_CODE_SESSION_ID").map(str::to_owned),
            tool_call: meta["claudecode/toolUseId"].as_str().map(str::to_owned),
            cwd: host.path_var("CLAUDE_PROJECT_DIR"),
            ..SessionInfo::default()
        }
    }

    fn read_record(&self, record: &str) -> Vec<Entry> {
        transcript::entries(record)
    }

    fn history(&self, host: &Host, archive: &dyn Archive) -> History {
        history::list(&self.config_dir(host), archive)
    }

    fn memory_folders(&self, host: &Host, project: Option<&Path>) -> Vec<PathBuf> {
        memory::folders(&self.config_dir(host), project)
    }

    fn read_memory(&self, host: &Host, archive: &dyn Archive, folder: &Path) -> io::Result<OwnMemory> {
        memory::read(host, archive, folder)
    }

    fn open(&self, opening: &Opening, _host: &Host) -> Result<Vec<String>, &'static str> {
        Ok(match *opening {
            Opening::New { message, .. } => vec![message.into()],
            Opening::Resume { session } => vec!["--resume".into(), session.into()],
        })
    }

    fn live_turn(&self, check: &LiveCheck) -> Result<LiveTurn, Skipped> {
        live::turn(&self.config_dir(check.setup.host), check)
    }

    fn spawn(&self, run: &Run, _host: &Host) -> Spawn {
        Spawn::new(&["--print"])
            .option("--model", run.model.as_deref())
            .with(&run.arguments)
            .option("--resume", run.resumed_session())
    }
}
