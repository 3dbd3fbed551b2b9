//! What is wrong with a layer.

use std::fmt;

use signet_harness::hint::Hint;

/// A part of the configuration that could not be read.
#[derive(Debug, Clone, thiserror::Error)]
pub struct ConfigError {
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        write!(f, "`{}`{line}: {}", self.file, self.message)
    }
}

impl Hint for ConfigError {
    fn hint(&self) -> Option<String> {
        Some(format!("mend `{}`; `signet config --schema` describes every key", self.file))
    }
}

/// The same, where the file's name is not known.
#[derive(Debug, Clone)]
pub(super) struct Mistake {
    pub line: Option<usize>,
    pub message: String,
}

impl Mistake {
    pub fn new(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }

    pub fn in_file(self, file: String) -> ConfigError {
        ConfigError { file, line: self.line, message: self.message }
    }
}
