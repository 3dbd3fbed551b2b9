//! Who a briefing, a search or a tool call is for.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Signet;
use crate::agents::runs;
use crate::connector::Session;
use crate::hook::live;
use crate::workspace::Project;

/// What a session with no agent is called.
pub const DEFAULT_AGENT: &str = "default";

/// How much of the briefing a session is given. Each role is trusted less than the one before.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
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

impl ToSql for Role {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        self.name().to_sql(assign)
    }
}

impl FromSql for Role {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str()?.parse().map_err(FromSqlError::other)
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

    /// A tool call. Harnesses tell a tool server less than a hook, so what the hooks saw fills the gaps.
    pub fn of_session(signet: &Signet, harness: &'static str, session: &Session) -> Self {
        let mut caller = Self::of_event(signet, harness, session);
        let store = signet.existing_store().ok().flatten();
        let seen =
            store.zip(session.id.as_deref()).and_then(|(store, id)| live::origin(store, harness, id).ok()?);
        if let Some(origin) = seen {
            if session.cwd.is_none() {
                caller.move_to(signet, &origin.cwd);
            }
            caller.agent = caller.agent.or(origin.agent);
        }
        caller
    }

    /// A hook. A session that `signet run` started has that run's role, agent and project.
    pub(crate) fn of_event(signet: &Signet, harness: &'static str, session: &Session) -> Self {
        let mut caller = Self::as_reported(signet, harness, session);
        if let Some(run) = runs::behind(signet, harness, session) {
            // With the ticket in the environment, the harness was started in the run's folder already.
            if session.ticket.is_some() {
                caller.move_to(signet, &run.cwd);
            }
            caller.role = caller.role.max(run.role);
            caller.agent = run.agent;
        }
        caller
    }

    fn move_to(&mut self, signet: &Signet, folder: &Path) {
        let Self { cwd, project, remembers_globally, .. } = Self::in_folder(signet, folder);
        (self.cwd, self.project, self.remembers_globally) = (cwd, project, remembers_globally);
    }

    fn as_reported(signet: &Signet, harness: &'static str, session: &Session) -> Self {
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
