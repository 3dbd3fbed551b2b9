//! One row for each harness.

use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::Duration;

use signet_harness::host::Host;
use signet_harness::{Checkup, Connector, InstallError, files};
use signet_store::sessions;

use super::Report;
use super::report::{Approvals, ConnectorState, HarnessRow, listed};
use crate::hook::journal::{self, Note};
use crate::hook::{self, Arrival};
use crate::install::{self, Plan};
use crate::process::{self, Limits};
use crate::signet::Signet;
use crate::workspace::IdentityFile;
use crate::{migrate, tools};

pub(super) fn examine(signet: &Signet, report: &mut Report) {
    let host = &signet.host;
    let versions: Vec<_> = thread::scope(|scope| {
        let asking: Vec<_> = signet
            .harnesses
            .iter()
            .map(|it| scope.spawn(move || version(host, it.harness().command)))
            .collect();
        asking.into_iter().map(|answer| answer.join().ok().flatten()).collect()
    });
    let found = install::found(&signet.host, signet.harnesses);
    for (connector, version) in signet.harnesses.iter().zip(versions) {
        let id = connector.id();
        let mut row = HarnessRow {
            id,
            title: connector.title(),
            found: found.iter().any(|it| it.id() == id),
            version,
            connector: ConnectorState::Absent,
            approvals: None,
            instructions: None,
            last_briefed: journal::last_delivery(&signet.workspace, id),
            last_fault: journal::last_fault(&signet.workspace, id),
        };
        let leftovers =
            migrate::leftovers(Plan::new(host, &signet.workspace), Some(connector), &tools::summaries());
        if let Some(paths) = report.attempt(id, leftovers).filter(|paths| !paths.is_empty()) {
            report.problem(
                id,
                format!("the old Signet left {}", listed(paths)),
                format!("signet install {id}"),
            );
        }
        match install::installed_executable(&signet.host, &signet.workspace, connector) {
            Some(executable) => examine_connected(signet, connector, &executable, &mut row, report),
            None if row.found => report.note(id, "it is not connected", format!("signet install {id}")),
            None => {}
        }
        if let Some(transcript) = sessions::unread_transcript(&signet.store.layout, id) {
            let message = format!(
                "the transcript `{}` has a conversation, but no turn could be read from it",
                host.show(&transcript)
            );
            report.problem(
                id,
                message,
                format!("upgrade Signet, since {} may have changed its format", connector.title()),
            );
        }
        report.harnesses.push(row);
    }
}

fn examine_connected(
    signet: &Signet,
    connector: &dyn Connector,
    executable: &Path,
    row: &mut HarnessRow,
    report: &mut Report,
) {
    let (host, id) = (&signet.host, connector.id());
    let problems_before = report.problems.len();
    if !executable.is_file() {
        let message = format!("{} calls `{}`, which is gone", connector.title(), host.show(executable));
        report.problem(id, message, format!("signet install {id}"));
    } else if !files::same(executable, &host.exe) {
        report.note(
            id,
            format!("it calls another Signet, `{}`", host.show(executable)),
            format!("signet install {id}"),
        );
    }
    // Judged as it was installed, so that another path to the executable is not also "out of date".
    let as_installed = Host { exe: executable.into(), ..host.clone() };
    let plugin = examine_plugin(&Plan::new(&as_installed, &signet.workspace), connector, report);
    row.approvals = report.attempt(id, plugin);
    let own_problems =
        report.problems.len() - problems_before - usize::from(row.approvals == Some(Approvals::Missing));
    row.connector = if own_problems == 0 && row.approvals.is_some() {
        ConnectorState::Current
    } else {
        ConnectorState::Broken
    };
    row.instructions =
        Some(match hook::arrival(host, connector, &signet.workspace.identity_file(IdentityFile::Agents)) {
            Arrival::Read(path) => format!("read at {}", host.show(&path)),
            Arrival::Hook => "sent by the hook".into(),
        });
    if row.last_briefed.is_none() {
        report.note(
            id,
            "it has not been briefed yet",
            format!("start a session with `{}`", connector.harness().command),
        );
    }
    if let Some(Note { at, detail }) = &row.last_fault {
        let message = format!("a hook last met a fault at {}: {detail}", host.clock.show_time(*at));
        report.note(id, message, "it is past, unless it is among the problems");
    }
}

fn examine_plugin(
    plan: &Plan,
    connector: &dyn Connector,
    report: &mut Report,
) -> Result<Approvals, InstallError> {
    let (id, tools) = (connector.id(), tools::summaries());
    let setup = plan.setup(&tools);
    let reinstall = format!("signet install {id}");
    let installation = connector.installation(&setup)?;
    let mut checkup = Checkup::new(&setup);
    connector.health(&mut checkup)?;
    // The connector's own words say more than a list of entries would.
    let is_explained = checkup.problems.iter().any(|problem| problem.fix.is_none());
    for problem in checkup.problems {
        report.problem(id, problem.message, problem.fix.unwrap_or_else(|| reinstall.clone()));
    }
    let unmet = plan.unmet(&installation.changes)?;
    if !unmet.is_empty() && !is_explained {
        report.problem(
            id,
            format!("the connector is out of date or was changed, at {}", listed(unmet)),
            &reinstall,
        );
    }
    let Some(grant) = installation.grant else { return Ok(Approvals::NotNeeded) };
    if plan.unmet(&grant.changes)?.is_empty() {
        return Ok(Approvals::Given);
    }
    let message = format!("Signet lacks your consent to {}", grant.allows.trim_end_matches('.'));
    report.problem(id, message, format!("{reinstall} --yes"));
    Ok(Approvals::Missing)
}

/// Asked in a scratch home, because some harnesses create folders even to print their version.
fn version(host: &Host, command: &str) -> Option<String> {
    let mut command = Command::new(host.which(command)?);
    let scratch = tempfile::tempdir().ok()?;
    command.arg("--version").current_dir(&scratch).env_clear().env("HOME", scratch.path());
    command.env("TMPDIR", scratch.path()).env("PATH", host.var("PATH")?);
    let finished =
        process::run(command, Vec::new(), Limits { time: Duration::from_secs(5), bytes: 1024 }).ok()?;
    let printed = String::from_utf8_lossy(&finished.stdout.bytes);
    let is_version = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.');
    printed.split([' ', '\n', '\r', '/', 'v']).find(is_version).map(str::to_owned)
}
