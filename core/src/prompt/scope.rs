//! Where a contribution applies.

use std::fmt;

/// Each kind of scope shadows the kinds before it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    Global,
    Harness(String),
    Project(String),
    /// All the agents of one type.
    AgentType(String),
    Agent(String),
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Global => f.write_str("the global scope"),
            Self::Harness(name) => write!(f, "harness `{name}`"),
            Self::Project(name) => write!(f, "project `{name}`"),
            Self::AgentType(name) | Self::Agent(name) => write!(f, "agent `{name}`"),
        }
    }
}

/// The scopes that one assembly is for, besides the global one.
#[derive(Debug, Clone, Default)]
pub struct Target(Vec<Scope>);

impl Target {
    pub fn new(scopes: impl IntoIterator<Item = Scope>) -> Self {
        Self(scopes.into_iter().collect())
    }

    pub fn includes(&self, scope: &Scope) -> bool {
        *scope == Scope::Global || self.0.contains(scope)
    }
}
