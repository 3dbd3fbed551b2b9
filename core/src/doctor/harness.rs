//! One row for each harness.

use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::Duration;

use serde::Serialize;

use super::Report;
use crate::connector::Connector;
use crate::hook::journal::{self, Note};
use crate::hook::{self, Arrival};
use crate::install::{self, InstallError, Plan, Setup};
use crate::process::{self, Limits};
use crate::workspace::IdentityFile;
use crate::{Host, Signet, files, migrate};

#[derive(Debug, Serialize)]
pub struct HarnessRow {
    pub id: &'static str,
    pub title: &'static str,
    pub found: bool,
    pub version: Option<String>,
    pub connector: Connection,
    pub approvals: Option<Approvals>,
    /// How `AGENTS.md` arrives.
    pub instructions: Option<String>,
    /// With the route as its detail.
    pub last_briefed: Option<Note>,
    pub last_fault: Option<Note>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "&'static str")]
pub enum Connection {
    Absent,
    Current,
    Broken,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "&'static str")]
pub enum Approvals {
    NotNeeded,
    Given,
    Missing,
}

impl From<Connection> for &'static str {
    fn from(connection: Connection) -> Self {
        match connection {
            Connection::Absent => "not connected",
            Connection::Current => "current",
            Connection::Broken => "needs repair",
        }
    }
}

impl From<Approvals> for &'static str {
    fn from(approvals: Approvals) -> Self {
        match approvals {
            Approvals::NotNeeded => "not needed",
            Approvals::Given => "given",
            Approvals::Missing => "missing",
        }
    }
}

pub(super) fn examine(signet: &Signet, report: &mut Report) {
    let host = &signet.host;
    let versions: Vec<_> = thread::scope(|scope| {
        let asking: Vec<_> =
            signet.connectors.iter().map(|it| scope.spawn(|| version(host, it.command()))).collect();
        asking.into_iter().map(|answer| answer.join().ok().flatten()).collect()
    });
    let found = install::found(signet);
    for (connector, version) in signet.connectors.iter().copied().zip(versions) {
        let id = connector.id();
        let mut row = HarnessRow {
            id,
            title: connector.title(),
            found: found.iter().any(|it| it.id() == id),
            version,
            connector: Connection::Absent,
            approvals: None,
            instructions: None,
            last_briefed: journal::last_delivery(signet, id),
            last_fault: journal::last_fault(signet, id),
        };
        let leftovers = migrate::leftovers(signet, Some(connector));
        if let Some(paths) = report.attempt(id, leftovers).filter(|paths| !paths.is_empty()) {
            report.problem(
                id,
                format!("the old Signet left {}", listed(paths)),
                format!("signet install {id}"),
            );
        }
        match install::installed_executable(signet, connector) {
            Some(executable) => examine_connected(signet, connector, &executable, &mut row, report),
            None if row.found => report.note(id, "it is not connected", format!("signet install {id}")),
            None => {}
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
    let as_installed = signet.on_host(Host { exe: executable.into(), ..host.clone() });
    let plugin = examine_plugin(&as_installed, connector, report);
    row.approvals = report.attempt(id, plugin);
    let own_problems =
        report.problems.len() - problems_before - usize::from(row.approvals == Some(Approvals::Missing));
    row.connector =
        if own_problems == 0 && row.approvals.is_some() { Connection::Current } else { Connection::Broken };
    row.instructions =
        Some(match hook::arrival(signet, connector, &signet.workspace.identity_file(IdentityFile::Agents)) {
            Arrival::Read(path) => format!("read at {}", host.show(&path)),
            Arrival::Hook => "sent by the hook".into(),
        });
    if row.last_briefed.is_none() {
        report.note(
            id,
            "it has not been briefed yet",
            format!("start a session with `{}`", connector.command()),
        );
    }
    if let Some(Note { at, detail }) = &row.last_fault {
        let message = format!("a hook last met a fault at {}: {detail}", host.show_time(*at));
        report.note(id, message, "it is past, unless it is among the problems");
    }
}

fn examine_plugin(
    signet: &Signet,
    connector: &dyn Connector,
    report: &mut Report,
) -> Result<Approvals, InstallError> {
    let (id, plan) = (connector.id(), Plan::new(signet));
    let reinstall = format!("signet install {id}");
    let installation = connector.installation(&Setup::new(&plan))?;
    let ailments = connector.health(&Setup::new(&plan))?;
    // The connector's own words say more than a list of entries would.
    let is_explained = ailments.iter().any(|ailment| ailment.fix.is_none());
    for ailment in ailments {
        report.problem(id, ailment.problem, ailment.fix.unwrap_or_else(|| reinstall.clone()));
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

pub(super) fn listed(mut items: Vec<String>) -> String {
    const SHOWN: usize = 3;
    let more = items.len().saturating_sub(SHOWN);
    items.truncate(SHOWN);
    items.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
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
