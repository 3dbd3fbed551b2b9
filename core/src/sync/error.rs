//! Why a sync could not run.

use std::io;
use std::path::PathBuf;

use signet_harness::hint::Hint;
use signet_store::StoreError;
use signet_store::memory::MemoryError;

#[derive(Debug, thiserror::Error)]
pub enum SyncError {
    #[error("no folder has been joined")]
    NotJoined,
    #[error("there is no folder `{}`", .0.display())]
    NoFolder(PathBuf),
    #[error("the shared folder `{}` is missing, or has lost Signet's files", .0.display())]
    Missing(PathBuf),
    #[error("the settings of capture cannot be read, and an exclusion may be among them")]
    InDoubt,
    #[error(transparent)]
    Memory(#[from] MemoryError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Hint for SyncError {
    fn hint(&self) -> Option<String> {
        Some(match self {
            Self::NotJoined => {
                "`signet sync FOLDER` joins one that something else carries between your machines".into()
            }
            Self::NoFolder(_) => "create it, or mount its drive".into(),
            Self::Missing(_) => {
                "mount its drive; or `signet sync FOLDER` joins anew, and `signet sync --stop` leaves".into()
            }
            Self::Memory(error) => return error.hint(),
            Self::Store(error) => return error.hint(),
            Self::InDoubt | Self::Io(_) => return None,
        })
    }
}
