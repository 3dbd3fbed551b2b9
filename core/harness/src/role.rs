//! How far a session is trusted.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::hint::Hint;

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

impl Hint for UnknownRole {}

impl FromStr for Role {
    type Err = UnknownRole;

    fn from_str(name: &str) -> Result<Self, UnknownRole> {
        let named = |role: &Self| role.name().eq_ignore_ascii_case(name.trim());
        Self::ALL.into_iter().find(named).ok_or_else(|| UnknownRole(name.into()))
    }
}
