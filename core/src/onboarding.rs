//! `signet install` and `signet uninstall` as a whole.

use signet_harness::host::Host;
use signet_harness::{Connector, InstallError};

use crate::install::{self, Grants, Plan, Proposal};
use crate::workspace::{IdentityFile, Workspace};
use crate::{migrate, tools};

/// Creates the workspace, clears away an old Signet, and connects `connectors`.
pub fn plan_install<'a>(
    host: &'a Host,
    workspace: &'a Workspace,
    connectors: &[&dyn Connector],
    grants: Grants,
) -> Result<Proposal<'a>, InstallError> {
    migrate::refuse_if_running(host, workspace)?;
    let (mut plan, tools) = (Plan::resuming(host, workspace)?, tools::summaries());
    for file in IdentityFile::ALL {
        let path = workspace.identity_file(file);
        if !plan.occupied(&path) {
            plan.write(&path, file.template().into())?;
        }
    }
    migrate::clean_workspace(&mut plan)?;
    for connector in connectors {
        migrate::clean_harness(&mut plan, *connector, &tools)?;
    }
    install::connect(plan, connectors, &tools, grants)
}

/// Undoes our additions to `connectors`. The workspace stays.
pub fn plan_uninstall<'a>(
    host: &'a Host,
    workspace: &'a Workspace,
    connectors: &[&dyn Connector],
) -> Result<Plan<'a>, InstallError> {
    install::disconnect(Plan::resuming(host, workspace)?, connectors, &tools::summaries())
}
