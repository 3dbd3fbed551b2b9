//! Why a session could not be read or erased.

use signet_harness::hint::Hint;

use crate::error::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum SessionError {
    #[error("there is no session `{0}` here")]
    NotFound(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Hint for SessionError {
    fn hint(&self) -> Option<String> {
        match self {
            Self::NotFound(_) => {
                Some("`signet session list` shows ids, and `--all-projects` reaches other projects".into())
            }
            Self::Store(error) => error.hint(),
        }
    }
}
