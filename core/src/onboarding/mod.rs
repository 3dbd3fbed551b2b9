//! `signet install` and `signet uninstall` as a whole.

mod own_instructions;

pub use own_instructions::OwnInstructions;
use signet_harness::host::Host;
use signet_harness::{Connector, InstallError};

use crate::config::Config;
use crate::harnesses::Harnesses;
use crate::install::{self, Grants, Plan, Proposal};
use crate::workspace::{IdentityFile, Workspace};
use crate::{migrate, tools};

/// What the user has agreed to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Answers {
    pub grants: Grants,
    /// Whether `AGENTS.md` may become a link to [`OwnInstructions::One`].
    pub share_instructions: bool,
}

impl Answers {
    pub const NONE: Self = Self { grants: Grants::Withheld, share_instructions: false };
}

/// Creates the workspace, clears away an old Signet, and connects `connectors`.
pub fn plan_install<'a>(
    host: &'a Host,
    workspace: &'a Workspace,
    harnesses: Harnesses,
    connectors: &[&dyn Connector],
    config: &Config,
    answers: Answers,
) -> Result<(Proposal<'a>, OwnInstructions), InstallError> {
    migrate::refuse_if_running(host, workspace)?;
    let (mut plan, tools) = (Plan::resuming(host, workspace)?, tools::summaries());
    plan.tool_env = config.tool_env();
    install::release_if_broken(&mut plan)?;
    for file in IdentityFile::ALL {
        let path = workspace.identity_file(file);
        if !plan.occupied(&path) {
            plan.put_own(&path, file.template().into())?;
        }
    }
    migrate::clean_workspace(&mut plan)?;
    for connector in connectors {
        migrate::clean_harness(&mut plan, *connector, &tools)?;
    }
    let own = own_instructions::find(&plan, harnesses)?;
    if let OwnInstructions::One(file) = &own
        && answers.share_instructions
    {
        install::adopt(&mut plan, file)?;
        // The file of a harness that is not being connected may still hold an old Signet's block.
        migrate::clean_workspace(&mut plan)?;
    }
    Ok((install::connect(plan, connectors, &tools, answers.grants)?, own))
}

/// Undoes our additions to `connectors`. The workspace stays.
pub fn plan_uninstall<'a>(
    host: &'a Host,
    workspace: &'a Workspace,
    connectors: &[&dyn Connector],
) -> Result<Plan<'a>, InstallError> {
    install::disconnect(Plan::resuming(host, workspace)?, connectors, &tools::summaries())
}
