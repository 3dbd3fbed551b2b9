//! Why an install stopped.

use std::path::PathBuf;

use crate::hint::Hint;

#[derive(Debug, thiserror::Error)]
pub enum InstallError {
    #[error("`{}` does not parse, at line {line}: {message}", path.display())]
    Unparsable { path: PathBuf, line: usize, message: String },
    /// A set-up that Signet cannot install into without harm.
    #[error("{problem}")]
    Refused { problem: String, remedy: String },
    /// Something is in the way, which the user can move.
    #[error("{problem}")]
    Obstructed { problem: String, remedy: &'static str },
    #[error("{error}; and undoing the earlier changes failed too: {second}")]
    HalfDone { error: std::io::Error, second: std::io::Error, backups: PathBuf },
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Hint for InstallError {
    fn hint(&self) -> Option<String> {
        Some(match self {
            Self::Unparsable { .. } => "mend that file and run this again".into(),
            Self::Refused { remedy, .. } => remedy.clone(),
            Self::Obstructed { remedy, .. } => (*remedy).into(),
            Self::HalfDone { backups, .. } => {
                format!("run this again to finish; the originals are in `{}`", backups.display())
            }
            Self::Io(_) => "mend that and run this again".into(),
        })
    }

    fn changed_nothing(&self) -> bool {
        matches!(self, Self::Unparsable { .. } | Self::Obstructed { .. } | Self::Io(_))
    }
}
