//! `signet hook`. Whatever happens it exits 0 and in time, because a harness takes status 2 as an order
//! to block the user's prompt. So it reads its own arguments, and passes over those it does not know.

use std::ffi::OsString;
use std::panic;
use std::time::Duration;

use serde_json::Value;
use signet_core::connector::Hook;
use signet_core::hook::{self, journal};

use crate::surroundings::Globals;
use crate::{deadline, output, payload};

const DEADLINE: Duration = Duration::from_secs(8);
const WAIT_FOR_STORE: Duration = Duration::from_millis(700);

/// Answer a harness's event; its plugin calls this
#[derive(clap::Args)]
#[command(after_help = "Example:
  echo '{\"session_id\": \"1\"}' | signet hook session-start -H codex")]
pub struct Args {
    /// session-start, user-prompt-submit, compaction-complete or session-end
    event: String,
    /// The harness whose payload is on stdin
    #[arg(long, short = 'H')]
    harness: String,
    /// The session's folder, in place of the payload's
    #[arg(long, value_name = "DIR")]
    project: Option<String>,
    /// The agent, in place of $SIGNET_AGENT_ID
    #[arg(long, value_name = "NAME")]
    agent_id: Option<String>,
    /// The summary, for compaction-complete
    #[arg(long, short)]
    summary: Option<String>,
    /// Print {"inject": TEXT} in place of the harness's own format
    #[arg(long)]
    json: bool,
}

#[derive(Default)]
pub struct Call {
    globals: Globals,
    event: Option<Hook>,
    harness: Option<String>,
    overrides: hook::Overrides,
}

impl Call {
    /// `None` if this is another command, or a request for help.
    pub fn recognise(args: impl Iterator<Item = OsString>) -> Option<Self> {
        let mut args = args.map(|arg| arg.to_string_lossy().into_owned());
        let mut call = Self::default();
        let mut is_hook = false;
        while let Some(arg) = args.next() {
            let (flag, joined) =
                arg.split_once('=').map_or((arg.as_str(), None), |(flag, value)| (flag, Some(value)));
            let mut value = || joined.map(str::to_owned).or_else(|| args.next());
            match flag {
                "--path" | "-p" => call.globals.path = value().map(Into::into),
                "--profile" => call.globals.profile = value(),
                "--patch" => call.globals.patch.extend(value().map(Into::into)),
                "hook" if !is_hook => is_hook = true,
                "--help" | "-h" => return None,
                _ if !is_hook => return None,
                "--harness" | "-H" => call.harness = value(),
                "--project" => call.overrides.project = value().map(Into::into),
                "--agent-id" => call.overrides.agent = value(),
                "--summary" | "-s" => call.overrides.summary = value(),
                "--json" => call.overrides.json = true,
                _ if flag.starts_with("-H") => call.harness = Some(flag[2..].into()),
                word => call.event = call.event.or(Hook::named(word)),
            }
        }
        is_hook.then_some(call)
    }

    pub fn run(self) {
        deadline::exit_after(DEADLINE);
        let _ = panic::catch_unwind(panic::AssertUnwindSafe(|| self.answer()));
    }

    fn answer(self) -> Option<()> {
        let signet = self.globals.open_leniently().ok()?;
        signet.patience.set(WAIT_FOR_STORE);
        let connector = signet.connector(self.harness.as_deref().or(signet.host.var("SIGNET_HARNESS"))?)?;
        let event = self.event?;
        if signet.host.is_bypassed() && !event.concerns_capture() {
            return None;
        }
        let payload = payload::read().unwrap_or_else(|fault| {
            journal::note_fault(&signet, connector.id(), &fault);
            Value::Null
        });
        let answer = hook::answer(&signet, connector, event, &payload, self.overrides);
        output::exactly(&answer).ok()
    }
}
