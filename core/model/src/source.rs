//! Where a model lies.

use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use crate::error::{Cause, ModelError};

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const MODULES: &str = "modules.json";
pub(crate) const POOLING: &str = "1_Pooling/config.json";
pub(crate) const SENTENCE_CONFIG: &str = "sentence_bert_config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";

pub const REQUIRED_FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];
/// What sentence-transformers adds to a plain BERT.
pub(crate) const OPTIONAL_FILES: [&str; 3] = [MODULES, POOLING, SENTENCE_CONFIG];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    /// Holds the files as they were published.
    pub folder: PathBuf,
    /// The file that is made from those, and run. It lies apart, since a user's folder is only read.
    pub prepared: PathBuf,
    /// The name is one on Hugging Face, rather than the user's own folder.
    pub is_download: bool,
}

impl Source {
    /// A download saves the weights last, so a model that has them is whole.
    pub fn is_present(&self) -> bool {
        REQUIRED_FILES.iter().rev().all(|file| self.folder.join(file).is_file())
    }

    /// Changes when any of the files does, and takes no reading of them.
    pub(crate) fn stamp(&self) -> String {
        let stamp_of = |file: &str| {
            let metadata = self.folder.join(file).metadata().ok()?;
            Some((metadata.len(), metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos()))
        };
        let mut stamp = String::new();
        for file in REQUIRED_FILES.into_iter().chain(OPTIONAL_FILES) {
            let (size, modified) = stamp_of(file).unwrap_or_default();
            stamp += &format!("{size}@{modified} ");
        }
        stamp
    }

    pub(crate) fn unusable(&self, cause: Cause) -> ModelError {
        ModelError::Unusable { folder: self.folder.clone(), cause }
    }
}
