//! Why a secret could not be stored or used.

use std::path::PathBuf;

use signet_harness::hint::Hint;

#[derive(Debug, thiserror::Error)]
pub enum SecretError {
    /// It does not repeat the name, which may be a value typed in the wrong place.
    #[error("a secret's or variable's name has only letters, digits and `_`, and starts with no digit")]
    BadName,
    #[error("the value {0}")]
    BadValue(&'static str),
    #[error("there is no secret `{name}`{suggestion}")]
    Unknown { name: String, suggestion: String },
    #[error("the key `{}` is missing or does not open the vault `{}`", key.display(), vault.display())]
    Locked { key: PathBuf, vault: PathBuf },
    #[error("the secret is stored, but earlier copies of it could not be redacted: {0}")]
    NotScrubbed(String),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Hint for SecretError {
    fn hint(&self) -> Option<String> {
        Some(match self {
            Self::BadName | Self::BadValue(_) => "`signet secret put NAME` reads the value from stdin".into(),
            Self::Unknown { name, .. } => format!("`signet secret put {name}` stores it"),
            Self::Locked { .. } => {
                "put the key back; if it is lost, move the vault away and store the secrets again".into()
            }
            Self::NotScrubbed(_) | Self::Io(_) => return None,
        })
    }
}
