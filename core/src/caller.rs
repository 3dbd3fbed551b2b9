//! Who a briefing, a search or a tool call is for.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Signet;
use crate::connector::Session;
use crate::workspace::Project;

/// How much of the briefing a session is given. Each role is trusted less than the one before.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The owner's own session.
    #[default]
    Lead,
    /// A dispatched agent, or a subagent that inherits no briefing.
    Worker,
    /// A summarising job.
    Flush,
    /// A chat with people other than the owner.
    Guest,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Lead, Self::Worker, Self::Flush, Self::Guest];

    pub fn name(self) -> &'static str {
        match self {
            Self::Lead => "lead",
            Self::Worker => "worker",
            Self::Flush => "flush",
            Self::Guest => "guest",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a role; the roles are lead, worker, flush and guest")]
pub struct UnknownRole(String);

impl crate::Hint for UnknownRole {}

impl FromStr for Role {
    type Err = UnknownRole;

    fn from_str(name: &str) -> Result<Self, UnknownRole> {
        let named = |role: &Self| role.name().eq_ignore_ascii_case(name.trim());
        Self::ALL.into_iter().find(named).ok_or_else(|| UnknownRole(name.into()))
    }
}

/// The session on whose behalf Signet acts.
#[derive(Debug, Clone)]
pub struct Caller {
    pub harness: Option<&'static str>,
    /// The harness's own id for the session.
    pub session: Option<String>,
    pub cwd: PathBuf,
    pub project: Project,
    /// What is remembered here is global: the folder is no repository, or is the harness's own.
    pub remembers_globally: bool,
    pub agent: Option<String>,
    pub role: Role,
    pub model: Option<String>,
}

impl Caller {
    /// A command run in `folder`. A role that is not understood gets the least trust.
    pub fn in_folder(signet: &Signet, folder: &Path) -> Self {
        let host = &signet.host;
        let cwd = host.resolve(folder, &host.cwd);
        let project = Project::of(&cwd);
        Self {
            harness: None,
            session: None,
            cwd,
            remembers_globally: !project.is_repository(),
            project,
            agent: host.var("SIGNET_AGENT_ID").map(str::to_owned),
            role: host.var("SIGNET_ROLE").map_or(Role::Lead, |role| role.parse().unwrap_or(Role::Guest)),
            model: None,
        }
    }

    /// A command run in the current folder.
    pub fn here(signet: &Signet) -> Self {
        Self::in_folder(signet, &signet.host.cwd)
    }

    /// A hook or a tool call of a harness's session.
    pub fn of_session(signet: &Signet, harness: &'static str, session: &Session) -> Self {
        let base = Self::in_folder(signet, session.cwd.as_deref().unwrap_or(&signet.host.cwd));
        Self {
            harness: Some(harness),
            session: session.id.clone(),
            remembers_globally: base.remembers_globally || session.in_own_workspace,
            role: base.role.max(session.role),
            model: session.model.clone(),
            ..base
        }
    }
}
