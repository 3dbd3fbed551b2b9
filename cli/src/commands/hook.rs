//! `signet hook`. Whatever happens it exits 0 and in time, because a harness takes status 2 as an order
//! to block the user's prompt. So it passes over the arguments that it does not know.

use std::ffi::OsString;
use std::panic;
use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use clap::error::{ContextKind, ErrorKind};
use serde_json::Value;
use signet_core::hook::{self, journal};
use signet_harness::Hook;

use crate::surroundings::Globals;
use crate::{compatibility, deadline, output, payload};

const DEADLINE: Duration = Duration::from_secs(8);
const WAIT_FOR_STORE: Duration = Duration::from_millis(700);
const TIME_FOR_GIT: Duration = Duration::from_secs(1);

/// Answer a harness's event; its plugin calls this
#[derive(clap::Args)]
#[command(after_help = "Example:
  echo '{\"session_id\": \"1\"}' | signet hook session-start -H codex")]
pub struct Args {
    /// session-start, user-prompt-submit, compaction-complete or session-end
    #[arg(required = true)]
    event: Vec<String>,
    /// The harness whose payload is on stdin
    #[arg(long, short = 'H')]
    harness: String,
    /// The session's folder, in place of the payload's
    #[arg(long, value_name = "DIR")]
    project: Option<OsString>,
    /// The agent, in place of $SIGNET_AGENT_ID
    #[arg(long, value_name = "NAME")]
    agent_id: Option<String>,
    /// The summary, for compaction-complete
    #[arg(long, short, allow_hyphen_values = true)]
    summary: Option<String>,
    /// Print {"inject": TEXT} in place of the harness's own format
    #[arg(long)]
    json: bool,
}

/// The command line with this one command, since building the others' parsers would slow every hook.
#[derive(Parser)]
#[command(args_override_self = true)]
struct CommandLine {
    #[command(flatten)]
    globals: Globals,
    #[command(subcommand)]
    command: OnlyHook,
}

#[derive(clap::Subcommand)]
enum OnlyHook {
    Hook(Args),
}

/// A call of `signet hook`, which is empty if its arguments made no sense.
pub struct Call(Option<CommandLine>);

impl Call {
    /// `None` if this is another command, or a request for help.
    pub fn recognise(words: Vec<OsString>) -> Option<Self> {
        if !words.iter().any(|word| word == "hook") {
            return None;
        }
        let mut words: Vec<_> = words.into_iter().map(compatibility::translate_hook_flag).collect();
        loop {
            let error = match CommandLine::try_parse_from(&words) {
                Ok(line) => return Some(Self(Some(line))),
                Err(error) => error,
            };
            match (error.kind(), unknown_word(&error, &words)) {
                (ErrorKind::DisplayHelp | ErrorKind::InvalidSubcommand, _) => return None,
                (ErrorKind::UnknownArgument, Some(place)) => drop(words.remove(place)),
                _ => return Some(Self(None)),
            }
        }
    }

    pub fn run(self) {
        let Some(CommandLine { globals, command: OnlyHook::Hook(args) }) = self.0 else { return };
        deadline::exit_after(DEADLINE);
        let _ = panic::catch_unwind(panic::AssertUnwindSafe(|| answer(&globals, args)));
    }
}

fn unknown_word(error: &clap::Error, words: &[OsString]) -> Option<usize> {
    let flag = error.get(ContextKind::InvalidArg)?.to_string();
    let exact = words.iter().position(|word| word.to_string_lossy().split('=').next() == Some(&flag));
    // A short flag may have others, or its value, joined to it.
    exact.or_else(|| words.iter().position(|word| word.to_string_lossy().starts_with(&flag)))
}

fn answer(globals: &Globals, args: Args) -> Option<()> {
    let signet = globals.open_leniently().ok()?;
    signet.store.set_timeout(WAIT_FOR_STORE);
    // A bypassed hook stores nothing, so it need not know its project.
    signet.git.hurry(if signet.host.is_bypassed { Duration::ZERO } else { TIME_FOR_GIT });
    let connector = signet.harnesses.find(&args.harness)?;
    // The value of a flag that was passed over looks like one more event.
    let event = args.event.iter().find_map(|word| Hook::named(word))?;
    if signet.host.is_bypassed && !event.concerns_capture() {
        return None;
    }
    let payload = payload::read().unwrap_or_else(|fault| {
        journal::note_fault(&signet.workspace, &signet.host.clock, connector.id(), &fault);
        Value::Null
    });
    let overrides = hook::Overrides {
        project: args.project.filter(|folder| !folder.is_empty()).map(PathBuf::from),
        agent: args.agent_id,
        summary: args.summary,
        json: args.json,
    };
    output::exactly(&hook::answer(&signet, connector, event, &payload, overrides)).ok()
}
