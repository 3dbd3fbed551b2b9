//! One row for each harness.

use std::collections::HashMap;
use std::path::Path;

use signet_harness::host::Host;
use signet_harness::{Checkup, Connector, InstallError, Support, files};
use signet_store::sessions;

use super::Report;
use super::report::{Approvals, ConnectorState, HarnessRow, listed};
use crate::hook::journal::{self, Note};
use crate::hook::{self, Arrival};
use crate::install::{self, Plan};
use crate::signet::Signet;
use crate::workspace::IdentityFile;
use crate::{migrate, tools, versions};

pub(super) fn examine(signet: &Signet, report: &mut Report) {
    let host = &signet.host;
    let versions = versions::of(host, signet.harnesses.0);
    report.attempt("workspace", install::check_record(host, &signet.workspace));
    let found = install::found(host, &signet.workspace, signet.harnesses);
    // Most harnesses call the same executable, which is tried only once.
    let mut runnable = HashMap::new();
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
            Some(executable) => {
                let runs = *runnable.entry(executable.clone()).or_insert_with(|| can_run(host, &executable));
                examine_connected(signet, connector, &executable, runs, &mut row, report);
            }
            None => examine_unconnected(signet, connector, &row, report),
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

fn can_run(host: &Host, executable: &Path) -> bool {
    files::same(executable, &host.exe) || install::executable::version_of(executable).is_some()
}

fn examine_unconnected(signet: &Signet, connector: &dyn Connector, row: &HarnessRow, report: &mut Report) {
    let id = connector.id();
    let plan = Plan::new(&signet.host, &signet.workspace);
    let entries = install::stray_entries(&plan, connector, &tools::summaries());
    if !entries.is_empty() {
        let message = format!("it is not connected, but its settings still name Signet: {}", listed(entries));
        report.note(id, message, format!("remove those entries, or run `signet install {id}`"));
    } else if row.found {
        report.note(id, "it is not connected", format!("signet install {id}"));
    }
}

fn examine_connected(
    signet: &Signet,
    connector: &dyn Connector,
    executable: &Path,
    executable_runs: bool,
    row: &mut HarnessRow,
    report: &mut Report,
) {
    let (host, id) = (&signet.host, connector.id());
    let problems_before = report.problems.len();
    if !executable.is_file() {
        let message = format!("{} calls `{}`, which is gone", connector.title(), host.show(executable));
        report.problem(id, message, format!("signet install {id}"));
    } else if !executable_runs {
        let message = format!("{} calls `{}`, which cannot be run", connector.title(), host.show(executable));
        report.problem(id, message, format!("signet install {id}"));
    } else if !files::same(executable, &install::executable::for_plugins(host, &signet.workspace)) {
        report.note(
            id,
            format!("it calls another Signet, `{}`", host.show(executable)),
            format!("signet install {id}"),
        );
    }
    // Judged as it was installed, so that another path to the executable is not also "out of date".
    let as_installed = Host { exe: executable.into(), ..host.clone() };
    let mut plan = Plan::new(&as_installed, &signet.workspace);
    plan.tool_env = signet.config().tool_env();
    let plugin = examine_plugin(&plan, connector, report);
    row.approvals = report.attempt(id, plugin);
    let own_problems =
        report.problems.len() - problems_before - usize::from(row.approvals == Some(Approvals::Missing));
    row.connector = if own_problems == 0 && row.approvals.is_some() {
        ConnectorState::Current
    } else {
        ConnectorState::Broken
    };
    examine_version(host, connector, row.version.as_deref(), report);
    let agents_file = signet.workspace.identity_file(IdentityFile::Agents);
    row.instructions = Some(match hook::arrival(host, connector, row.version.as_deref(), &agents_file) {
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

fn examine_version(host: &Host, connector: &dyn Connector, version: Option<&str>, report: &mut Report) {
    const PROOF: &str = "`signet doctor --live` shows whether it works";
    let (id, harness) = (connector.id(), connector.harness());
    let Some(version) = version else {
        if host.which(harness.command).is_some() {
            report.note(id, format!("`{} --version` gave no version", harness.command), PROOF);
        }
        return;
    };
    if let Some(too_old) = versions::too_old(connector, version) {
        report.problem(id, too_old.problem, too_old.fix);
    } else if let Support::Untested(line) = Support::of(version, harness.versions) {
        report.note(
            id,
            format!("{version} is newer than {}, with which Signet was tested", line.tested),
            PROOF,
        );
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
