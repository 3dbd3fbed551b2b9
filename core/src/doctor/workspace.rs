//! The workspace, its configuration, and what Signet keeps in it.

use super::Report;
use super::harness::listed;
use crate::{Caller, Role, Signet, briefing, install, migrate};

pub(super) fn examine(signet: &Signet, report: &mut Report) {
    folder(signet, report);
    configuration(signet, report);
}

fn folder(signet: &Signet, report: &mut Report) {
    let root = signet.host.show(signet.workspace.root());
    if signet.workspace.root().is_dir() {
        report.check("workspace", root);
    } else {
        report.check("workspace", format!("{root} (not there yet)"));
        report.note("workspace", "there is no workspace yet", "signet install");
    }
    let state = signet.workspace.state_dir();
    if state.exists() && !is_writable(&state) {
        let state = signet.host.show(&state);
        report.problem(
            "workspace",
            format!("`{state}` cannot be written to"),
            format!("chmod -R u+w {state}"),
        );
    }
    if let Some(paths) =
        report.attempt("workspace", migrate::leftovers(signet, None)).filter(|it| !it.is_empty())
    {
        report.problem("workspace", format!("the old Signet left {}", listed(paths)), "signet install");
    }
    report.attempt("workspace", migrate::refuse_if_running(signet));
    if let Some(old) = migrate::old_executable_on_path(signet) {
        let fix = format!("remove it, or put `{}` ahead of it", signet.host.exe.display());
        report.problem("workspace", format!("the old `{}` comes first on `PATH`", old.display()), fix);
    }
    for near_miss in ["agent.yml", "AGENT.yaml", "Agent.yaml"] {
        let (found, wanted) = (signet.workspace.join(near_miss), signet.workspace.config_file());
        if found.exists() && !wanted.exists() {
            let [found, wanted] = [found, wanted].map(|path| signet.host.show(&path));
            report.note("configuration", format!("`{found}` is not read"), format!("mv {found} {wanted}"));
        }
    }
}

#[cfg(unix)]
fn is_writable(folder: &std::path::Path) -> bool {
    rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok()
}

#[cfg(not(unix))]
fn is_writable(folder: &std::path::Path) -> bool {
    folder.metadata().is_ok_and(|metadata| !metadata.permissions().readonly())
}

/// Assembles the briefing of each connected harness, which reads every source that it has.
fn configuration(signet: &Signet, report: &mut Report) {
    let here = Caller { role: Role::Lead, ..Caller::here(signet) };
    let harnesses = install::connected(signet).into_iter().map(|connector| Some(connector.id()));
    let problems_before = report.problems.len();
    let mut is_off = false;
    for harness in std::iter::once(None).chain(harnesses) {
        let briefing = briefing::inspect(signet, &Caller { harness, ..here.clone() });
        is_off |= briefing.text().is_empty();
        // The store has a check of its own, with better advice.
        for fault in briefing.faults.into_iter().filter(|fault| !fault.starts_with("the store ")) {
            report.problem("configuration", fault, "mend that; `signet prompt --explain` shows the result");
        }
    }
    if is_off {
        report.note("configuration", "the briefing is turned off", "`signet config` shows where");
    }
    report.check("configuration", if report.problems.len() == problems_before { "sound" } else { "broken" });
}
