//! Why the store could not be used.

use std::path::PathBuf;

use rusqlite::ErrorCode;
use signet_harness::hint::{ACCESS_REFUSED, Hint};

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the store `{}` was written by a newer Signet", .0.display())]
    TooNew(PathBuf),
    #[error("the store `{}` has been deleted or emptied", .0.display())]
    Vanished(PathBuf),
    #[error("the store is in use by another Signet")]
    InUse,
    #[error("it is not known yet which project this folder is")]
    UnknownProject,
    #[error("the store cannot be used: {0}")]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl StoreError {
    pub fn is_locked(&self) -> bool {
        matches!(self, Self::InUse)
            || matches!(self.code(), Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked))
    }

    pub fn is_damage(&self) -> bool {
        matches!(self, Self::Sqlite(rusqlite::Error::FromSqlConversionFailure(..)))
            || matches!(self.code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
    }

    /// Whether the disk is read-only or full.
    pub(crate) fn is_unwritable_disk(&self) -> bool {
        use ErrorCode::{CannotOpen, DiskFull, ReadOnly, SystemIoFailure};
        matches!(self.code(), Some(CannotOpen | DiskFull | ReadOnly | SystemIoFailure))
    }

    fn code(&self) -> Option<ErrorCode> {
        match self {
            Self::Sqlite(error) => error.sqlite_error_code(),
            Self::TooNew(_) | Self::Vanished(_) | Self::InUse | Self::UnknownProject | Self::Io(_) => None,
        }
    }
}

impl Hint for StoreError {
    fn hint(&self) -> Option<String> {
        let advice = match self {
            Self::TooNew(_) => "upgrade Signet; the store was left as it is",
            Self::Vanished(_) => {
                "`signet store restore FILE` puts a backup in its place, and `signet store repair` starts from what is left"
            }
            Self::InUse => "try again when that has finished",
            _ if self.is_damage() => "`signet store repair` saves all that can still be read",
            _ if matches!(self.code(), Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen)) => ACCESS_REFUSED,
            Self::Io(error) if error.hint().is_some() => return error.hint(),
            Self::Sqlite(_) | Self::UnknownProject | Self::Io(_) => "run `signet doctor`",
        };
        Some(advice.into())
    }
}
