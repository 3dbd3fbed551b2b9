//! The one place where errors become messages and exit statuses.

use std::fmt;
use std::process::ExitCode;

use signet_core::Hint;

use crate::output;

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

    pub fn report(self) -> ExitCode {
        match self {
            Self::Exit(status) => ExitCode::from(status),
            Self::Error { message, hint } => {
                output::error(message);
                output::hint(hint.as_deref().unwrap_or("`signet doctor` checks the whole set-up"));
                ExitCode::FAILURE
            }
        }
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
        Self::Error { message: error.to_string(), hint: error.hint() }
    }
}
