//! Planning an install or an uninstall, and asking what is installed.

use std::path::{Path, PathBuf};
use std::slice;

use signet_harness::host::Host;
use signet_harness::{Change, Connector, Edit, Grant, InstallError, Installation, ToolSummary, text};

use super::node::Node;
use super::plan::Plan;
use super::record::{Installed, Record};
use super::{adoption, executable};
use crate::harnesses::Harnesses;
use crate::workspace::{IdentityFile, Workspace};

/// A plan, with what the user should be told of it.
pub struct Proposal<'a> {
    pub plan: Plan<'a>,
    /// The permissions that are not in place and were not given, each with its harness's title.
    pub withheld: Vec<(&'static str, Grant)>,
    pub notes: Vec<String>,
    /// The ids of the harnesses that wait for the user to edit a read-only file.
    pub waiting: Vec<&'static str>,
    /// The harnesses that were left out, each by its id and with the read-only folder in its way.
    pub left_out: Vec<(&'static str, PathBuf)>,
}

/// The harnesses whose command or configuration is on this machine. What an install made there does not count.
pub fn found(host: &Host, workspace: &Workspace, harnesses: Harnesses) -> Vec<&'static dyn Connector> {
    let record = Record::read(&Plan::new(host, workspace)).unwrap_or_default();
    let is_here = |it: &&dyn Connector| {
        let folder = it.config_dir(host);
        host.which(it.harness().command).is_some() || (folder.is_dir() && !record.accounts_for(&folder))
    };
    harnesses.iter().filter(is_here).collect()
}

/// Fails if the record of what is installed cannot be read. The questions below then find nothing.
pub(crate) fn check_record(host: &Host, workspace: &Workspace) -> Result<(), InstallError> {
    Record::read(&Plan::new(host, workspace)).map(drop)
}

/// The harnesses that Signet was installed into.
pub fn connected(host: &Host, workspace: &Workspace, harnesses: Harnesses) -> Vec<&'static dyn Connector> {
    let record = Record::read(&Plan::new(host, workspace)).unwrap_or_default();
    let is_recorded = |it: &&dyn Connector| record.installs.iter().any(|install| install.harness == it.id());
    harnesses.iter().filter(is_recorded).collect()
}

/// The executable that a harness's plugin was told to call.
pub fn installed_executable(
    host: &Host,
    workspace: &Workspace,
    connector: &dyn Connector,
) -> Option<std::path::PathBuf> {
    Record::read(&Plan::new(host, workspace)).ok()?.take(host, connector).map(|install| install.executable)
}

/// Removes the workspace's copy of the executable once no plugin calls it.
pub fn remove_unused_executable(host: &Host, workspace: &Workspace) -> Result<(), InstallError> {
    let installs = Record::read(&Plan::new(host, workspace))?.installs;
    let called: Vec<_> = installs.into_iter().map(|install| install.executable).collect();
    Ok(executable::remove_unless(&called, workspace)?)
}

/// Whether the user has agreed to the permissions that harnesses ask for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grants {
    Given,
    Withheld,
}

/// Adds to `plan` what connects `connectors`.
pub(crate) fn connect<'a>(
    mut plan: Plan<'a>,
    connectors: &[&dyn Connector],
    tools: &[ToolSummary],
    grants: Grants,
) -> Result<Proposal<'a>, InstallError> {
    let host = plan.host;
    let mut record = Record::read(&plan)?;
    plan.leave_read_only_files();
    let mut proposal =
        Proposal { plan, withheld: Vec::new(), notes: Vec::new(), waiting: Vec::new(), left_out: Vec::new() };
    for connector in connectors {
        let Proposal { plan, withheld, notes, waiting, left_out } = &mut proposal;
        let Installation { mut changes, grant, notes: own_notes } =
            connector.installation(&plan.setup(tools))?;
        if let Some(folder) = plan.read_only_folder(&changes) {
            left_out.push((connector.id(), folder));
            continue;
        }
        let mut installed = record.take(host, *connector).unwrap_or_else(|| Installed::new(host, *connector));
        notes.extend(own_notes);
        changes.extend(instruction_link(plan, *connector, &installed));
        let mut unconsented = Vec::new();
        match grant {
            Some(grant) if grants == Grants::Given || plan.unmet(&grant.changes)?.is_empty() => {
                changes.extend(grant.changes)
            }
            Some(grant) => {
                unconsented.clone_from(&grant.changes);
                withheld.push((connector.title(), grant));
            }
            None => {}
        }
        installed.executable = executable::for_plugins(host, plan.workspace);
        installed.reconcile(plan, changes, &unconsented)?;
        record.installs.push(installed);
        if plan.leave_read_only_files() {
            waiting.push(connector.id());
        }
    }
    record.write(&mut proposal.plan)?;
    Ok(proposal)
}

/// Undoes our additions to `connectors`. The workspace stays.
pub(crate) fn disconnect<'a>(
    mut plan: Plan<'a>,
    connectors: &[&dyn Connector],
    tools: &[ToolSummary],
) -> Result<Plan<'a>, InstallError> {
    let host = plan.host;
    let mut record = Record::read(&plan)?;
    for connector in connectors {
        let installs = match record.take(host, *connector) {
            Some(here) => vec![here],
            // It was installed with other relocation variables, or the record is lost.
            None => {
                let elsewhere = record.installs.extract_if(.., |install| install.harness == connector.id());
                elsewhere.chain(Installed::presumed(&plan, *connector, tools)).collect()
            }
        };
        installs.into_iter().try_for_each(|installed| installed.undo(&mut plan))?;
        let entries = stray_entries(&plan, *connector, tools);
        if !entries.is_empty() {
            plan.warn(format!(
                "these entries name Signet, but this machine has no record of making them, so they stay: {}. \
                 Remove them unless another machine shares the file",
                entries.join(", ")
            ));
        }
    }
    if record.installs.is_empty() {
        adoption::release(&mut plan, &mut record)?;
    }
    plan.leave_read_only_files();
    record.write(&mut plan)?;
    Ok(plan)
}

/// The entries of an install that name Signet and are in the harness's settings, for people to read.
pub(crate) fn stray_entries(plan: &Plan, connector: &dyn Connector, tools: &[ToolSummary]) -> Vec<String> {
    let Ok(Installation { mut changes, grant, .. }) = connector.installation(&plan.setup(tools)) else {
        return Vec::new();
    };
    changes.extend(grant.into_iter().flat_map(|grant| grant.changes));
    let names_signet = |change: &Change| match change {
        Change::Setting { edit: Edit::Include(member), .. } => member.to_string().contains("signet"),
        Change::Setting { key, .. } => key.iter().any(|part| part.contains("signet")),
        Change::File { .. } | Change::Link { .. } => false,
    };
    changes.retain(|change| names_signet(change) && plan.holds(change).unwrap_or(false));
    changes.iter().map(|change| plan.place_of(change)).collect()
}

/// A link is made only where the harness would otherwise read no global instructions at all.
fn instruction_link(plan: &Plan, connector: &dyn Connector, installed: &Installed) -> Option<Change> {
    // On Windows a link takes a privilege that most accounts lack, so the hook sends the file there.
    if !cfg!(unix) {
        return None;
    }
    let slots = connector.instructions(plan.host);
    let path = slots.link?;
    let is_free = !slots.candidates.iter().chain([&path]).any(|candidate| plan.occupied(candidate));
    let target = plan.workspace.identity_file(IdentityFile::Agents);
    let would_loop = is_free && plan.follow(&target) == plan.follow(&path);
    let is_copy = |file: &PathBuf| text::says_the_same(&text_of(plan, file), &text_of(plan, &target));
    let would_double = is_free && slots.also_read.iter().any(is_copy);
    if would_loop || would_double {
        return None;
    }
    let link = Change::Link { path, target };
    let is_ours_already = installed.has_made(&link) && plan.holds(&link).unwrap_or(false);
    let can_be_made = is_free && plan.read_only_folder(slice::from_ref(&link)).is_none();
    if can_be_made || is_ours_already { Some(link) } else { None }
}

/// Empty if it cannot be read.
fn text_of(plan: &Plan, file: &Path) -> String {
    let bytes = plan.read(file).ok().flatten().unwrap_or_default();
    text::decode(&bytes).unwrap_or_default()
}

/// Each link that an install made and that is a file now, with the file that it led to. Some editors save so.
pub(crate) fn replaced_links(plan: &Plan) -> Vec<(PathBuf, PathBuf)> {
    let record = Record::read(plan).unwrap_or_default();
    let mut links: Vec<_> = record.installs.iter().flat_map(Installed::links).collect();
    links.extend(
        record.adopted.map(|adopted| (plan.workspace.identity_file(IdentityFile::Agents), adopted.file)),
    );
    links.retain(|(link, _)| matches!(plan.node(link), Ok(Node::File(_))));
    links
}

/// The folders that harnesses keep for their own work, which is no project's.
pub(crate) fn own_workspaces(host: &Host, workspace: &Workspace, harnesses: Harnesses) -> Vec<PathBuf> {
    let plan = Plan::new(host, workspace);
    harnesses.0.iter().flat_map(|connector| connector.own_workspaces(&plan.setup(&[]))).collect()
}
