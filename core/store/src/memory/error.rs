//! Why a memory could not be stored, found or changed.

use signet_harness::hint::Hint;

use crate::error::StoreError;
use crate::ids::MemoryId;

#[derive(Debug, thiserror::Error)]
pub enum MemoryError {
    #[error("{0}")]
    Invalid(String),
    #[error("line {line}: {fault}")]
    BadRow { line: usize, fault: String },
    #[error("there is no memory `{0}` here")]
    NotFound(MemoryId),
    #[error("memory `{0}` is pinned, and only the user can change it")]
    Pinned(MemoryId),
    #[error("memory `{id}` mirrors a file in the memory of {harness}, and cannot be changed here")]
    Mirrored { id: MemoryId, harness: String },
    #[error("memory `{0}` is forgotten")]
    Forgotten(MemoryId),
    #[error("memory `{0}` says this already")]
    Duplicate(MemoryId),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl From<std::io::Error> for MemoryError {
    fn from(error: std::io::Error) -> Self {
        Self::Store(error.into())
    }
}

impl Hint for MemoryError {
    fn hint(&self) -> Option<String> {
        Some(match self {
            Self::Invalid(_) => "nothing was changed".into(),
            Self::BadRow { .. } => {
                r#"nothing was imported; each line is an object like {"content": "..."}"#.into()
            }
            Self::NotFound(_) => {
                "`signet memory list` shows ids, and `--all-projects` reaches other projects".into()
            }
            Self::Pinned(id) => format!("`signet memory edit {id} --unpin` frees it"),
            Self::Mirrored { id, .. } => {
                format!("edit that file, or hide it with `signet memory forget {id}`")
            }
            Self::Forgotten(id) => format!("`signet memory restore {id}` brings it back"),
            Self::Duplicate(id) => format!("`signet memory get {id}` shows it"),
            Self::Store(error) => return error.hint(),
        })
    }
}
