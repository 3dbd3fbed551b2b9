//! Planning an install or an uninstall, and asking what is installed.

use super::change::{Change, Grant, Installation, Setup};
use super::error::InstallError;
use super::plan::Plan;
use super::record::{Installed, Record};
use crate::connector::Connector;
use crate::workspace::IdentityFile;
use crate::{Signet, migrate};

/// A plan, with what the user should be told of it.
pub struct Proposal<'a> {
    pub plan: Plan<'a>,
    /// The permissions that are not in place and were not given, each with its harness's title.
    pub withheld: Vec<(&'static str, Grant)>,
    pub notes: Vec<String>,
}

/// The harnesses whose command or configuration is on this machine.
pub fn found(signet: &Signet) -> Vec<&'static dyn Connector> {
    let host = &signet.host;
    let is_here = |it: &&dyn Connector| it.config_dir(host).is_dir() || host.which(it.command()).is_some();
    signet.connectors.iter().copied().filter(is_here).collect()
}

/// The harnesses that Signet was installed into.
pub fn connected(signet: &Signet) -> Vec<&'static dyn Connector> {
    let record = Record::read(&Plan::new(signet)).unwrap_or_default();
    let is_recorded = |it: &&dyn Connector| record.installs.iter().any(|install| install.harness == it.id());
    signet.connectors.iter().copied().filter(is_recorded).collect()
}

/// The executable that a harness's plugin was told to call.
pub fn installed_executable(signet: &Signet, connector: &dyn Connector) -> Option<std::path::PathBuf> {
    Record::read(&Plan::new(signet)).ok()?.take(signet, connector).map(|install| install.executable)
}

/// Creates the workspace, clears away an old Signet, and connects `connectors`.
pub fn install<'a>(
    signet: &'a Signet,
    connectors: &[&dyn Connector],
    consent: bool,
) -> Result<Proposal<'a>, InstallError> {
    migrate::refuse_if_running(signet)?;
    let mut plan = Plan::resuming(signet)?;
    for file in IdentityFile::ALL {
        let path = signet.workspace.identity_file(file);
        if !plan.occupied(&path) {
            plan.write(&path, file.template().into())?;
        }
    }
    migrate::clean_workspace(&mut plan)?;
    for connector in connectors {
        migrate::clean_harness(&mut plan, *connector)?;
    }
    connect(plan, connectors, consent)
}

fn connect<'a>(
    plan: Plan<'a>,
    connectors: &[&dyn Connector],
    consent: bool,
) -> Result<Proposal<'a>, InstallError> {
    let signet = plan.signet;
    let mut record = Record::read(&plan)?;
    let mut proposal = Proposal { plan, withheld: Vec::new(), notes: Vec::new() };
    for connector in connectors {
        let Proposal { plan, withheld, notes } = &mut proposal;
        let mut installed =
            record.take(signet, *connector).unwrap_or_else(|| Installed::new(signet, *connector));
        let Installation { mut changes, grant, notes: own_notes } =
            connector.installation(&Setup::new(plan))?;
        notes.extend(own_notes);
        changes.extend(instruction_link(plan, *connector, &installed));
        let mut unconsented = Vec::new();
        match grant {
            Some(grant) if consent || plan.unmet(&grant.changes)?.is_empty() => changes.extend(grant.changes),
            Some(grant) => {
                unconsented.clone_from(&grant.changes);
                withheld.push((connector.title(), grant));
            }
            None => {}
        }
        installed.executable.clone_from(&signet.host.exe);
        installed.reconcile(plan, changes, &unconsented)?;
        record.installs.push(installed);
    }
    record.write(&mut proposal.plan)?;
    Ok(proposal)
}

/// Undoes our additions to `connectors`. The workspace stays.
pub fn uninstall<'a>(signet: &'a Signet, connectors: &[&dyn Connector]) -> Result<Plan<'a>, InstallError> {
    let mut plan = Plan::resuming(signet)?;
    let mut record = Record::read(&plan)?;
    for connector in connectors {
        let installs = match record.take(signet, *connector) {
            Some(here) => vec![here],
            // It was installed with other relocation variables, or the record is lost.
            None => {
                let elsewhere = record.installs.extract_if(.., |install| install.harness == connector.id());
                elsewhere.chain(Installed::presumed(&plan, *connector)).collect()
            }
        };
        installs.into_iter().try_for_each(|installed| installed.undo(&mut plan))?;
    }
    record.write(&mut plan)?;
    Ok(plan)
}

/// A link is made only where the harness would otherwise read no global instructions at all.
fn instruction_link(plan: &Plan, connector: &dyn Connector, installed: &Installed) -> Option<Change> {
    // On Windows a link takes a privilege that most accounts lack, so the hook sends the file there.
    if !cfg!(unix) {
        return None;
    }
    let slots = connector.instructions(&plan.signet.host);
    let path = slots.link?;
    let is_free = !slots.candidates.iter().chain([&path]).any(|candidate| plan.occupied(candidate));
    let link = Change::Link { path, target: plan.signet.workspace.identity_file(IdentityFile::Agents) };
    let is_ours_already = installed.has_made(&link) && plan.holds(&link).unwrap_or(false);
    if is_free || is_ours_already { Some(link) } else { None }
}
