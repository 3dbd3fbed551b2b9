//! Where a model lies.

use std::path::PathBuf;

/// The weights come last, so a model that has them is whole.
pub const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub folder: PathBuf,
    /// The name is one on Hugging Face, rather than the user's own folder.
    pub is_download: bool,
}

impl Source {
    pub fn is_present(&self) -> bool {
        FILES.iter().rev().all(|file| self.folder.join(file).is_file())
    }
}
