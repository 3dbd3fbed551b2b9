//! `agent.yaml` and the layers over it.

use std::path::PathBuf;

use crate::{Hint, Signet};

/// The layers that the user chose to put over `agent.yaml`.
#[derive(Debug, Clone, Default)]
pub struct Layers {
    pub profile: Option<String>,
    pub patches: Vec<PathBuf>,
}

/// A part of the configuration that could not be read.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(String);

impl Hint for ConfigError {}

/// The merged layers.
#[derive(Debug, Default)]
pub struct Config {
    pub capture: Capture,
    pub recall: Recall,
    pub faults: Vec<ConfigError>,
}

#[derive(Debug, Default)]
pub struct Capture {
    pub enabled: bool,
    pub exclude: Vec<PathBuf>,
    pub keep_days: u32,
}

#[derive(Debug, Default)]
pub struct Recall {
    /// A Hugging Face name or a folder.
    pub model: String,
}

impl Config {
    pub(crate) fn load(_: &Signet) -> Self {
        Self {
            capture: Capture { enabled: true, exclude: Vec::new(), keep_days: 365 },
            recall: Recall { model: "intfloat/e5-small-v2".into() },
            faults: Vec::new(),
        }
    }

    /// Fails unless every layer was read whole.
    pub fn check(&self) -> Result<&Self, ConfigError> {
        self.faults.first().cloned().map_or(Ok(self), Err)
    }
}
