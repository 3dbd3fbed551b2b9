//! The workspace, its configuration, and what Signet keeps in it.

use signet_harness::{Role, files};
use signet_store::Caller;

use super::Report;
use super::report::listed;
use crate::briefing::{self, FaultSource};
use crate::install::{self, Plan};
use crate::signet::Signet;
use crate::workspace::IdentityFile;
use crate::{migrate, tools};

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
    if let Some(kind) = super::mounts::network_type(&files::canonical(&state)) {
        report.problem(
            "workspace",
            format!("it is on a network file system ({kind}), where the store can be corrupted"),
            "move it to a local disk, and name that with `SIGNET_PATH`",
        );
    }
    if state.exists() && !files::is_writable(&state) {
        let is_by_mode = state.metadata().is_ok_and(|metadata| metadata.permissions().readonly());
        let state = signet.host.show(&state);
        let fix = if is_by_mode {
            format!("chmod -R u+w {state}")
        } else {
            "in an agent's sandbox, run this outside it; elsewhere, check the folder's owner and its disk"
                .into()
        };
        report.problem("workspace", format!("`{state}` cannot be written to"), fix);
    }
    if let Some(paths) = report
        .attempt(
            "workspace",
            migrate::leftovers(Plan::new(&signet.host, &signet.workspace), None, &tools::summaries()),
        )
        .filter(|it| !it.is_empty())
    {
        report.problem("workspace", format!("the old Signet left {}", listed(paths)), "signet install");
    }
    report.attempt("workspace", migrate::refuse_if_running(&signet.host, &signet.workspace));
    if let Some(old) = migrate::old_executable_on_path(&signet.host) {
        let fix = format!("remove it, or put `{}` ahead of it", signet.host.exe.display());
        report.problem("workspace", format!("the old `{}` comes first on `PATH`", old.display()), fix);
    }
    broken_instructions_link(signet, report);
    replaced_links(signet, report);
    misnamed_files(signet, report);
}

/// Harnesses pass over a link that leads nowhere in silence.
fn broken_instructions_link(signet: &Signet, report: &mut Report) {
    let path = signet.workspace.identity_file(IdentityFile::Agents);
    let Ok(target) = path.read_link() else { return };
    if path.exists() {
        return;
    }
    let is_ours = install::is_adopted(&Plan::new(&signet.host, &signet.workspace));
    let fix = if is_ours { "signet install" } else { "put that file back, or remove the link" };
    let [path, target] = [path, target].map(|path| signet.host.show(&path));
    report.problem("workspace", format!("`{path}` is a link to `{target}`, where there is no file"), fix);
}

/// The user may have meant it, so it is only a note, which the next install ends.
fn replaced_links(signet: &Signet, report: &mut Report) {
    for (link, target) in install::replaced_links(&Plan::new(&signet.host, &signet.workspace)) {
        let [link, target] = [link, target].map(|path| signet.host.show(&path));
        report.note(
            "workspace",
            format!("`{link}` was a link to `{target}` and is now a separate file; where they differ, a harness may get both"),
            format!("move its edits to `{target}` and run `ln -sf {target} {link}`, or run `signet install` to keep both"),
        );
    }
}

/// Where the file system tells letter cases apart, `soul.md` is not `SOUL.md`.
fn misnamed_files(signet: &Signet, report: &mut Report) {
    let ours = IdentityFile::ALL.map(IdentityFile::name).into_iter().chain(["agent.yaml", "heartbeat.json"]);
    let entries = fs_err::read_dir(signet.workspace.root()).into_iter().flatten().flatten();
    let names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
    for wanted in ours {
        for found in names.iter().filter(|name| *name != wanted && name.eq_ignore_ascii_case(wanted)) {
            let [found, wanted] = [signet.workspace.join(found), signet.workspace.join(wanted)];
            if !files::same(&found, &wanted) {
                let [found, wanted] = [found, wanted].map(|path| signet.host.show(&path));
                report.note(
                    "workspace",
                    format!("`{found}` is not read"),
                    format!("move its text to `{wanted}`"),
                );
            }
        }
    }
}

/// Assembles the briefing of each connected harness, which reads every source that it has.
fn configuration(signet: &Signet, report: &mut Report) {
    let here = Caller { role: Role::Lead, ..signet.caller_here() };
    let harnesses = signet.connected().into_iter().map(|connector| Some(connector.id()));
    let problems_before = report.problems.len();
    let mut is_off = false;
    for harness in std::iter::once(None).chain(harnesses) {
        let briefing = briefing::inspect(signet, &Caller { harness, ..here.clone() });
        is_off |= briefing.text().is_empty();
        // The store has a check of its own, with better advice.
        for fault in briefing.faults.into_iter().filter(|fault| fault.source != FaultSource::Store) {
            report.problem(
                "configuration",
                fault.message,
                "mend that; `signet prompt --explain` shows the result",
            );
        }
    }
    if is_off {
        report.note("configuration", "the briefing is turned off", "`signet config` shows where");
    }
    report.check("configuration", if report.problems.len() == problems_before { "sound" } else { "broken" });
}
