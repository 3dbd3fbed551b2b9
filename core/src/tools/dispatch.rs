//! `agent_dispatch`. A harness's sandbox covers its shell and not its tool servers, so this works where
//! `signet dispatch` cannot.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use signet_harness::hint::Hint;
use signet_harness::text;

use super::tool::{Answer, Arguments, Call, ToolError};
use crate::agents::{self, Launch, Task, TaskError};
use crate::process::{self, Ending, Finished, Limits};

/// The plugins wait a minute longer for a call.
const LIMITS: Limits = Limits { time: Duration::from_secs(30 * 60), bytes: 8 << 20 };
/// In characters.
const LONGEST_REPLY: usize = 32_000;
/// Harnesses log the whole turn to stderr, and say last what went wrong.
const LINES_OF_LOG: usize = 10;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Dispatch {
    agent: String,
    task: Option<String>,
    /// In place of task
    skill: Option<String>,
    /// The skill's {KEY: value}
    vars: Option<BTreeMap<String, String>>,
}

impl Arguments for Dispatch {
    fn run(self, call: &Call) -> Answer {
        let Call { signet, caller, unwanted, .. } = *call;
        let task = match (self.task, self.skill, self.vars.unwrap_or_default()) {
            (Some(text), None, vars) if vars.is_empty() => Task::Text(text),
            (None, Some(name), vars) => Task::Skill { name, values: vars.into_iter().collect() },
            _ => return Err(ToolError::Refused("give either `task`, or `skill` with its `vars`".into())),
        };
        let agent = agents::find(&signet.store, &self.agent).map_err(refusal)?;
        let prompt = task.prompt(&signet.workspace, &agent).map_err(|error| match error {
            TaskError::MissingValue { .. } => ToolError::Refused(format!("{error} in `vars`")),
            error => refusal(error),
        })?;
        let invocation =
            agents::dispatch(signet.harnesses, caller.clone(), &agent, prompt).map_err(refusal)?;
        let Launch { command, stdin, message_file: _kept_until_the_end } =
            invocation.launch(signet).map_err(refusal)?;
        reply(&agent.name, &process::run_unless(command, stdin.into(), LIMITS, unwanted).map_err(refusal)?)
    }
}

fn reply(agent: &str, Finished { ending, stdout, stderr, .. }: &Finished) -> Answer {
    let whole = String::from_utf8_lossy(&stdout.bytes);
    let reply = text::cut_units(whole.trim(), LONGEST_REPLY, "\n[Cut here for length.]");
    let failure = match ending {
        Ending::Exited(status) if status.success() => return Ok(reply),
        Ending::Exited(status) => format!("failed ({status})"),
        Ending::TimedOut => format!("was stopped after {} minutes", LIMITS.time.as_secs() / 60),
    };
    let log = String::from_utf8_lossy(&stderr.bytes);
    let mut last_lines: Vec<_> =
        log.lines().rev().take(LINES_OF_LOG).map(|line| text::cut(line, 500)).collect();
    last_lines.reverse();
    let account = format!("`{agent}` {failure}\n{}", [reply, last_lines.join("\n")].join("\n").trim());
    Err(ToolError::Refused(account.trim_end().into()))
}

fn refusal(error: impl Hint) -> ToolError {
    ToolError::Refused(match error.hint() {
        Some(hint) => format!("{error}; {hint}"),
        None => error.to_string(),
    })
}
