//! Who a briefing, a search or a tool call is for.

use std::path::PathBuf;

use signet_harness::Role;

use crate::ids::{ProjectId, SessionId};
use crate::project::Project;

/// What a session with no agent is called.
pub const DEFAULT_AGENT: &str = "default";

/// The session on whose behalf Signet acts.
#[derive(Debug, Clone)]
pub struct Caller {
    pub harness: Option<&'static str>,
    /// The harness's own id for the session.
    pub session: Option<String>,
    pub cwd: PathBuf,
    pub project: Project,
    /// The plain folders above that are projects. Their memories are seen here too, but not their sessions.
    pub projects_above: Vec<ProjectId>,
    /// What is remembered here is global: the folder is the home, or the harness's own.
    pub remembers_globally: bool,
    pub agent: Option<String>,
    pub role: Role,
    pub model: Option<String>,
}

impl Caller {
    /// Signet's id for the session, if the harness has named one.
    pub fn session_id(&self) -> Option<SessionId> {
        Some(SessionId::of(self.harness?, self.session.as_deref()?))
    }
}
