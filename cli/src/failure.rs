//! The one type that every error becomes on its way to the user.

use std::fmt;

use signet_harness::hint::Hint;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    Error {
        message: String,
        hint: Option<String>,
    },
    /// End with this status; all that there is to say has been said.
    Exit(u8),
}

impl Failure {
    pub fn new(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::Error { message: message.into(), hint: Some(hint.into()) }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Error { message, hint: Some(hint) } => write!(f, "{message}; {hint}"),
            Self::Error { message, hint: None } => f.write_str(message),
            Self::Exit(status) => write!(f, "it ended with status {status}"),
        }
    }
}

impl<E: Hint> From<E> for Failure {
    fn from(error: E) -> Self {
        let assurance = if error.changed_nothing() { "nothing was changed; " } else { "" };
        Self::Error {
            message: error.to_string(),
            hint: error.hint().map(|hint| format!("{assurance}{hint}")),
        }
    }
}
