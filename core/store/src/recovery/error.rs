//! Why a backup, a restore or a repair stopped.

use std::path::PathBuf;

use signet_harness::hint::Hint;

use crate::error::StoreError;
use crate::memory::MemoryError;

#[derive(Debug, thiserror::Error)]
pub enum RecoveryError {
    #[error("there is no store yet")]
    NoStore,
    #[error("the store is damaged: {0}")]
    Damaged(String),
    #[error("`{}` is there already, and is not a backup", .0.display())]
    Occupied(PathBuf),
    #[error("`{}` is not a whole backup of a store: {cause}", path.display())]
    NotABackup { path: PathBuf, cause: String },
    #[error(transparent)]
    Memory(#[from] MemoryError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl From<rusqlite::Error> for RecoveryError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Store(error.into())
    }
}

impl Hint for RecoveryError {
    fn hint(&self) -> Option<String> {
        let advice = match self {
            Self::NoStore => "it is made when something is first stored",
            Self::Damaged(_) => "nothing was written; run `signet store repair` first",
            Self::Occupied(_) => "name another file",
            Self::NotABackup { .. } => "nothing was changed; `signet store backup FILE` makes backups",
            Self::Memory(error) => return error.hint(),
            Self::Store(error) => return error.hint(),
            Self::Io(_) => return None,
        };
        Some(advice.into())
    }
}
