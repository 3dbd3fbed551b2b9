//! Why an install stopped.

use std::path::PathBuf;

use crate::Hint;

#[derive(Debug, thiserror::Error)]
pub enum InstallError {
    #[error("`{}` does not parse, at line {line}: {message}", path.display())]
    Unparsable { path: PathBuf, line: usize, message: String },
    /// A set-up that Signet cannot install into without harm.
    #[error("{problem}")]
    Refused { problem: String, remedy: String },
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Hint for InstallError {
    fn hint(&self) -> Option<String> {
        Some(match self {
            Self::Unparsable { .. } => "nothing was changed; mend that file and run this again".into(),
            Self::Refused { remedy, .. } => remedy.clone(),
            Self::Io(_) => "nothing was changed".into(),
        })
    }
}
