//! Signet's connector for OpenClaw. Who is speaking in a turn is worked out in `plugin/turns.js`.

mod health;
mod history;
mod install;
mod legacy;
mod live;
mod profile;
mod transcript;
mod work;

use std::path::PathBuf;

use serde_json::Value;
use signet_harness::{
    Action, Archive, Checkup, Connector, Entry, Event, Harness, History, Hook, Host, Input, InstallError,
    Installation, Instructions, Leftover, LiveCheck, LiveTurn, Opening, Protocol, Role, Run, SessionInfo,
    Setup, Skipped, Spawn, Versions, shim,
};

use crate::profile::Profile;

const HARNESS: Harness = Harness {
    id: install::ID,
    title: "OpenClaw",
    command: "openclaw",
    install_command: "npm install -g openclaw",
    versions: &[Versions {
        oldest: "2026.8.2",
        tested: "2026.9.6",
        when_older: "the owner's messages on a channel may be taken for a guest's",
    }],
    control_markers: &[
        "<!-- OPENCLAW_CACHE_BOUNDARY -->",
        "<!-- OPENCLAW-RELOCATABLE-BOUNDARY -->",
        "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>",
        "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>",
    ],
    protocol: Protocol::Shim,
    has_own_memory: false,
};

pub struct OpenClaw;

impl Connector for OpenClaw {
    fn harness(&self) -> &'static Harness {
        &HARNESS
    }

    fn config_dir(&self, host: &Host) -> PathBuf {
        Profile::active(host).state
    }

    /// OpenClaw reads only its workspace, where it refuses links. The plugin reports what it found there.
    fn instructions(&self, _host: &Host) -> Instructions {
        Instructions::default()
    }

    fn installation(&self, setup: &Setup) -> Result<Installation, InstallError> {
        install::plan(setup)
    }

    fn own_workspaces(&self, setup: &Setup) -> Vec<PathBuf> {
        Profile::all(setup.host).iter().map(|profile| profile.workspace(setup)).collect()
    }

    fn leftovers(&self, setup: &Setup) -> Result<Vec<Leftover>, InstallError> {
        legacy::leftovers(setup)
    }

    fn health(&self, checkup: &mut Checkup) -> Result<(), InstallError> {
        health::check(checkup)
    }

    fn event(&self, hook: Hook, payload: &Value, _host: &Host) -> Option<Event> {
        let Event { mut session, mut action } =
            HARNESS.protocol.event(hook, payload, &transcript::entries)?;
        // Anyone may be speaking here, and only the payload could have said who.
        if !payload.is_object() {
            session.role = Role::Guest;
        }
        if let Action::Prompt { kept, .. } = &mut action {
            *kept = false;
        }
        if let Action::Brief { reading, .. } = &mut action {
            // OpenClaw lists a link among its files, but shows the model only that it is unreadable.
            reading.files.retain(|path| !path.is_symlink());
        }
        Some(Event { session: in_own_workspace(session), action })
    }

    fn tool_session(&self, meta: &Value, _host: &Host) -> SessionInfo {
        in_own_workspace(shim::tool_session(meta))
    }

    fn read_record(&self, record: &str) -> Vec<Entry> {
        transcript::entries(record)
    }

    fn history(&self, host: &Host, archive: &dyn Archive) -> History {
        history::list(host, archive)
    }

    fn open(&self, opening: &Opening, host: &Host) -> Result<Vec<String>, &'static str> {
        let has_gateway = Profile::active(host).has_gateway();
        let args: &[&str] = match *opening {
            Opening::New { message, ticket, .. } if has_gateway => {
                &["tui", "--session", &format!("signet-{ticket}"), "--message", message]
            }
            Opening::New { .. } => {
                return Err("no gateway is running, and without one its interface runs no plugin");
            }
            Opening::Resume { session } if has_gateway => &["tui", "--session", session],
            Opening::Resume { session } => &["tui", "--local", "--session", session],
        };
        Ok(args.iter().map(|&arg| arg.into()).collect())
    }

    fn live_turn(&self, check: &LiveCheck) -> Result<LiveTurn, Skipped> {
        live::turn(check)
    }

    fn spawn(&self, run: &Run, host: &Host) -> Spawn {
        // At the usual level, logs mix into the reply.
        let mut args = vec!["--log-level", "warn", "agent"];
        // A turn runs in the gateway if there is one, and `--local` is refused then.
        if !Profile::active(host).has_gateway() {
            args.push("--local");
        }
        // A session's key carries the ticket into the gateway.
        let key = if run.resume.is_none() { Some(format!("signet-{}", run.ticket)) } else { None };
        let spawn = Spawn::new(&args)
            .option("--session-key", key.as_deref())
            .option("--session-id", run.resumed_session())
            .option("--model", run.model.as_deref())
            .with(&run.arguments);
        Spawn { input: Input::File("--message-file="), ..spawn }
    }
}

/// OpenClaw works in a folder of its own, unless `signet run` started it for a project.
fn in_own_workspace(session: SessionInfo) -> SessionInfo {
    SessionInfo { in_own_workspace: session.ticket.is_none(), ..session }
}
