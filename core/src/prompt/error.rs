//! What can go wrong at registration, and at assembly.

use std::fmt;

use super::scope::Scope;
use super::section::About;

/// The kinds of contribution that have names. Each has its own namespace.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Section,
    Context,
    Variable,
    Tool,
    Listener,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Section => "section",
            Self::Context => "context",
            Self::Variable => "variable",
            Self::Tool => "tool",
            Self::Listener => "rewrite",
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RegisterError {
    #[error("{kind} `{name}` is defined twice in {scope}")]
    Duplicate { kind: Kind, name: String, scope: Scope },
    #[error("the order of {kind} `{name}` is not a finite number")]
    NonFiniteOrder { kind: Kind, name: String },
    #[error("`{0}` cannot name a variable: use a lower-case letter, then lower-case letters, digits and `_`")]
    VariableName(String),
    #[error("`toolOrder` must hold `<unlisted-tools>`, to say where the other tools go")]
    NoPlaceForUnlisted,
    #[error("`toolOrder` names `{0}` twice")]
    OrderedTwice(String),
    #[error("no tool may be named `<unlisted-tools>`")]
    ReservedToolName,
}

/// One contribution that an assembly had to do without.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct Fault {
    pub kind: Kind,
    pub name: String,
    /// Where it was defined, or empty.
    pub origin: String,
    pub problem: Problem,
}

impl Fault {
    pub(super) fn new(kind: Kind, name: &str, problem: Problem) -> Self {
        Self { kind, name: name.into(), origin: String::new(), problem }
    }

    pub(super) fn about(kind: Kind, about: &About, problem: Problem) -> Self {
        Self { origin: about.origin.clone(), ..Self::new(kind, &about.name, problem) }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}`", self.kind, self.name)?;
        if !self.origin.is_empty() {
            write!(f, " ({})", self.origin)?;
        }
        write!(f, ": {}", self.problem)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("unknown variable `{name}`{suggestion}")]
    UnknownVariable { name: String, suggestion: String },
    #[error("variable `{0}` has no value")]
    NoValue(String),
    #[error("it is complete, and so is `{0}`; only one section can be")]
    AlsoComplete(String),
    #[error("`{setting}` names it, but there is no such tool{suggestion}")]
    UnknownTool { setting: &'static str, suggestion: String },
    #[error("{0}")]
    Failed(String),
}
