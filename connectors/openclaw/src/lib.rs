//! Signet's connector for OpenClaw. Who is speaking in a turn is worked out in `plugin/turns.js`.

mod health;
mod install;
mod legacy;
mod profile;

use std::path::PathBuf;

use serde_json::Value;
use signet_core::connector::{
    Action, Ailment, Connector, Event, Hook, Input, Instructions, Reply, Run, Session, Spawn, shim,
};
use signet_core::install::{InstallError, Installation, Setup};
use signet_core::migrate::Leftover;
use signet_core::{Host, Role};

use crate::profile::Profile;

const ID: &str = "openclaw";

pub struct OpenClaw;

impl Connector for OpenClaw {
    fn id(&self) -> &'static str {
        ID
    }

    fn title(&self) -> &'static str {
        "OpenClaw"
    }

    fn command(&self) -> &'static str {
        "openclaw"
    }

    fn install_command(&self) -> &'static str {
        "npm install -g openclaw"
    }

    fn config_dir(&self, host: &Host) -> PathBuf {
        Profile::active(host).state
    }

    fn control_markers(&self) -> &'static [&'static str] {
        &[
            "<!-- OPENCLAW_CACHE_BOUNDARY -->",
            "<!-- OPENCLAW-RELOCATABLE-BOUNDARY -->",
            "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>",
            "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>",
        ]
    }

    /// OpenClaw reads only its workspace, where it refuses links. The plugin reports what it found there.
    fn instructions(&self, _host: &Host) -> Instructions {
        Instructions::default()
    }

    fn installation(&self, setup: &Setup) -> Result<Installation, InstallError> {
        install::plan(setup)
    }

    fn leftovers(&self, setup: &Setup) -> Result<Vec<Leftover>, InstallError> {
        legacy::leftovers(setup)
    }

    fn health(&self, setup: &Setup) -> Result<Vec<Ailment>, InstallError> {
        health::ailments(setup)
    }

    fn event(&self, hook: Hook, payload: &Value, _host: &Host) -> Option<Event> {
        let Event { mut session, mut action } = shim::event(hook, payload)?;
        // Anyone may be speaking here, and only the payload could have said who.
        if !payload.is_object() {
            session.role = Role::Guest;
        }
        if let Action::Prompt { kept, .. } = &mut action {
            *kept = false;
        }
        Some(Event { session: in_own_workspace(session), action })
    }

    fn output(&self, _payload: &Value, reply: &Reply) -> String {
        shim::output(reply)
    }

    fn tool_session(&self, meta: &Value, _host: &Host) -> Session {
        in_own_workspace(shim::tool_session(meta))
    }

    fn spawn(&self, run: &Run, host: &Host) -> Spawn {
        // At the usual level, logs mix into the reply.
        let mut args = vec!["--log-level", "warn", "agent"];
        // A turn runs in the gateway if there is one, and `--local` is refused then.
        args.extend((!Profile::active(host).has_gateway()).then_some("--local"));
        // A session's key carries the ticket into the gateway.
        let key = run.resume.is_none().then(|| format!("signet-{}", run.ticket));
        let spawn = Spawn::new(&args)
            .option("--session-key", key.as_deref())
            .option("--session-id", run.resumed_session())
            .option("--model", run.model.as_deref());
        Spawn { input: Input::File("--message-file="), ..spawn }
    }
}

/// OpenClaw works in a folder of its own, unless `signet run` started it for a project.
fn in_own_workspace(session: Session) -> Session {
    Session { in_own_workspace: session.ticket.is_none(), ..session }
}
