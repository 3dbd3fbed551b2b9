//! What a connector asks the installer for.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, Default)]
pub struct Installation {
    pub changes: Vec<Change>,
    pub grant: Option<Grant>,
    /// What else the user should know, a sentence each.
    pub notes: Vec<String>,
}

/// A permission that is the user's to give.
#[derive(Debug, Clone)]
pub struct Grant {
    /// What it allows, completing "Signet needs your consent to ...".
    pub allows: String,
    pub changes: Vec<Change>,
    /// How the user can give it later.
    pub by_hand: String,
}

/// A state that the disk should be in. Asking for one that holds already changes nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// A file that is wholly ours. Uninstall removes it, and the folders made for it.
    File { path: PathBuf, text: String },
    /// A symbolic link of ours.
    Link { path: PathBuf, target: PathBuf },
    /// One setting in a configuration file of the user's: TOML by its extension, else JSON5. The file and
    /// the tables on the way to `key` are created where missing.
    #[serde(rename = "entry")]
    Setting { path: PathBuf, key: Vec<String>, edit: Edit },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// The key has this value.
    Set(Value),
    /// The array at the key has this member.
    Include(Value),
}

impl Change {
    pub fn file(path: PathBuf, text: impl Into<String>) -> Self {
        Self::File { path, text: text.into() }
    }

    pub fn json_file(path: PathBuf, value: &Value) -> Self {
        Self::file(path, format!("{value:#}\n"))
    }

    pub fn set(path: &Path, key: &[&str], value: impl Into<Value>) -> Self {
        Self::setting(path, key, Edit::Set(value.into()))
    }

    pub fn include(path: &Path, key: &[&str], member: impl Into<Value>) -> Self {
        Self::setting(path, key, Edit::Include(member.into()))
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::File { path, .. } | Self::Link { path, .. } | Self::Setting { path, .. } => path,
        }
    }

    /// Whether making one overrides the other.
    pub fn same_place(&self, other: &Self) -> bool {
        match (self, other) {
            (
                Self::Setting { path, key, edit: Edit::Set(_) },
                Self::Setting { path: other_path, key: other_key, edit: Edit::Set(_) },
            ) => path == other_path && key == other_key,
            (Self::Setting { .. }, _) | (_, Self::Setting { .. }) => self == other,
            _ => self.path() == other.path(),
        }
    }

    /// Whether one is a setting inside the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Setting { path, key, .. }, Self::Setting { path: other_path, key: other_key, .. }) => {
                path == other_path
                    && key.len() != other_key.len()
                    && key.iter().zip(other_key).all(|(a, b)| a == b)
            }
            _ => false,
        }
    }

    fn setting(path: &Path, key: &[&str], edit: Edit) -> Self {
        Self::Setting {
            path: path.to_owned(),
            key: key.iter().map(|part| (*part).to_owned()).collect(),
            edit,
        }
    }
}
