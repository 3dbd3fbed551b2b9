//! Asking the harnesses for their versions, and saying where Signet cannot work with one.

use std::process::Command;
use std::thread;
use std::time::Duration;

use signet_harness::host::Host;
use signet_harness::{Connector, Support, version};

use crate::process::{self, Limits};

const LIMITS: Limits = Limits { time: Duration::from_secs(10), bytes: 1024 };

/// The version of each, where its command is here and tells it.
pub fn of(host: &Host, connectors: &[&dyn Connector]) -> Vec<Option<String>> {
    thread::scope(|scope| {
        let ask = |connector: &&dyn Connector| {
            let command = connector.harness().command;
            scope.spawn(move || ask(host, command))
        };
        let asking: Vec<_> = connectors.iter().map(ask).collect();
        asking.into_iter().map(|answer| answer.join().ok().flatten()).collect()
    })
}

/// Asking takes a moment, so this does it only for a harness whose lines of releases are started differently.
pub(crate) fn if_it_matters(host: &Host, connector: &dyn Connector) -> Option<String> {
    let harness = connector.harness();
    if harness.versions.len() > 1 { ask(host, harness.command) } else { None }
}

/// A version that Signet is known not to work with.
pub struct TooOld {
    pub problem: String,
    pub fix: String,
}

pub fn too_old(connector: &dyn Connector, version: &str) -> Option<TooOld> {
    let Support::TooOld(line) = Support::of(version, connector.harness().versions) else { return None };
    let title = connector.title();
    Some(TooOld {
        problem: format!(
            "Signet needs {title} {} or later; with {version}, {}",
            line.oldest, line.when_older
        ),
        fix: format!("upgrade {title}"),
    })
}

/// First in a scratch home, because some harnesses create folders even to print their version. A version
/// manager's stand-in for the command works only in the user's own.
fn ask(host: &Host, command: &str) -> Option<String> {
    let (program, scratch) = (host.which(command)?, tempfile::tempdir().ok()?);
    let mut isolated = Command::new(&program);
    host.isolate(&mut isolated, scratch.path());
    [isolated, Command::new(&program)].into_iter().find_map(|mut command| {
        command.arg("--version").current_dir(&scratch);
        let finished = process::run(command, Vec::new(), LIMITS).ok().filter(|it| it.succeeded())?;
        version::printed_in(&String::from_utf8_lossy(&finished.stdout.bytes)).map(str::to_owned)
    })
}
