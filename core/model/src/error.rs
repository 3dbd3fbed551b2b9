//! Why a model could not be fetched or run.

use std::path::PathBuf;

pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("cannot download `{url}`: {cause}")]
    Download { url: String, cause: Cause },
    #[error("`{0}` is not downloaded, since `HF_HUB_OFFLINE` is set")]
    Offline(String),
    #[error("the embedding model `{name}` is of a kind that cannot be run: {cause}")]
    Unsupported { name: String, cause: Cause },
    #[error("the embedding model in `{}` cannot be used: {cause}", folder.display())]
    Unusable { folder: PathBuf, cause: Cause },
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
