//! Memories: what the user or an agent chose to keep.

pub mod digest;
mod filter;
mod read;
mod record;
pub mod snapshot;
mod transfer;
mod write;
mod writer;

pub use filter::{Filter, moment};
pub use read::{Listing, get, list};
pub(crate) use read::{Pinning, count, foremost, matching, of_session, projects_with_pins};
pub(crate) use record::Tags;
pub use record::{LONGEST_CONTENT, Memory, Revision, split_tags};
pub use transfer::{Imported, export, import, import_file};
pub use write::{Change, Reach, edit, forget, insert_all, remember, restore, supersede};
pub(crate) use write::{purge, scrub};
pub(crate) use writer::Writer;
pub use writer::{Author, Stored};

use crate::Hint;
use crate::store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum MemoryError {
    #[error("{0}")]
    Invalid(String),
    #[error("line {line}: {fault}")]
    BadRow { line: usize, fault: String },
    #[error("there is no memory `{0}` here")]
    NotFound(String),
    #[error("memory `{0}` is pinned, and only the user can change it")]
    Pinned(String),
    #[error("memory `{0}` is forgotten")]
    Forgotten(String),
    #[error("memory `{0}` says this already")]
    Duplicate(String),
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
            Self::Forgotten(id) => format!("`signet memory restore {id}` brings it back"),
            Self::Duplicate(id) => format!("`signet memory get {id}` shows it"),
            Self::Store(error) => return error.hint(),
        })
    }
}
