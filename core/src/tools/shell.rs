//! Running a shell command with secrets in its environment.

use std::time::Duration;

use serde::Serialize;
use signet_harness::host;
use signet_store::secrets::{self, SecretError, Stream};

use super::environment;
use super::tool::Call;
use crate::process::{self, Captured, Ending, Limits};

/// In bytes, for each of stdout and stderr.
const OUTPUT_LIMIT: usize = 32 << 10;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Executed {
    pub stdout: String,
    pub stderr: String,
    /// `None` if it was ended by a signal or by the time limit.
    pub code: Option<i32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub timed_out: bool,
    /// What else the model should know of how it ran, a sentence each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// Runs a shell command in the caller's folder. When `time` is up or the call is cancelled, it is
/// ended with all that it started.
pub fn execute<'a>(
    call: &Call,
    script: &str,
    variables: impl IntoIterator<Item = (&'a str, &'a str)>,
    time: Duration,
) -> Result<Executed, SecretError> {
    let Call { signet, caller, unwanted, .. } = *call;
    let mut command = host::shell_command(script);
    command.current_dir(&caller.cwd).env_clear().envs(&signet.host.env);
    command.envs(environment::set_for_shell(signet, caller));
    let redactor = secrets::prepare(&signet.store.layout, &mut command, variables)?;
    let absent = environment::note_on_absent(call, script, &command);
    let finished = process::run_unless(command, Vec::new(), Limits { time, bytes: OUTPUT_LIMIT }, unwanted)?;
    let timed_out = finished.ending == Ending::TimedOut;
    let was_stopped = timed_out || finished.ended_background;
    let shown = |Captured { bytes, overflowed }| {
        let mut stream = Stream::new(&redactor);
        let mut shown = stream.push(&bytes);
        // Output that was cut may end in half a secret, which the stream is then still holding.
        match overflowed {
            true => shown.extend(format!("\n[Cut at {} KB.]", OUTPUT_LIMIT >> 10).bytes()),
            false if was_stopped => {}
            false => shown.extend(stream.finish()),
        }
        String::from_utf8_lossy(&shown).into()
    };
    let code = match finished.ending {
        Ending::Exited(status) => status.code(),
        Ending::TimedOut => None,
    };
    let mut notes = Vec::from_iter(absent);
    if finished.ended_background {
        notes.push(include_str!("wording/background.md").trim().into());
    }
    Ok(Executed { stdout: shown(finished.stdout), stderr: shown(finished.stderr), code, timed_out, notes })
}
