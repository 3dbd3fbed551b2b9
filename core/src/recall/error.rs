//! Why a model could not serve the store.

use std::io;

use signet_harness::hint::Hint;
use signet_model::{ModelError, REQUIRED_FILES};
use signet_store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum RecallError {
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Hint for RecallError {
    fn hint(&self) -> Option<String> {
        match self {
            Self::Model(ModelError::Download { .. }) => Some("`signet memory reindex` tries again".into()),
            Self::Model(ModelError::Offline(_)) => Some("unset it, and run `signet memory reindex`".into()),
            Self::Model(ModelError::Unsupported { .. }) => {
                Some("`recall.model` must name a BERT model".into())
            }
            Self::Model(ModelError::Unusable { .. }) => Some(format!(
                "`recall.model` must name a BERT model with {}; `signet memory reindex` replaces a damaged download",
                REQUIRED_FILES.join(", ")
            )),
            Self::Store(error) => error.hint(),
            Self::Model(ModelError::Io(_)) | Self::Io(_) => None,
        }
    }
}
