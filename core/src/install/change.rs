//! What a connector asks the installer for.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{InstallError, Plan};
use crate::Signet;

/// What a connector knows while it plans.
pub struct Setup<'a> {
    pub signet: &'a Signet,
    plan: &'a Plan<'a>,
}

impl<'a> Setup<'a> {
    pub(crate) fn new(plan: &'a Plan<'a>) -> Self {
        Self { signet: plan.signet, plan }
    }

    /// The command line that runs Signet with `args` on this workspace, executable first.
    pub fn argv(&self, args: &[&str]) -> Vec<String> {
        let Signet { host, workspace, .. } = self.signet;
        let mut argv = vec![host.exe.display().to_string()];
        argv.extend(args.iter().map(|arg| (*arg).to_owned()));
        if *workspace != crate::workspace::Workspace::default_for(host) {
            argv.extend(["--path".into(), workspace.root().display().to_string()]);
        }
        argv
    }

    /// A JSON, JSONC, JSON5 or TOML file as data, as it will be once earlier changes are made; `Null`
    /// if there is none.
    pub fn config(&self, path: &Path) -> Result<Value, InstallError> {
        self.plan.inspect(path, |document| document.data())
    }
}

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
    /// One entry in a configuration file of the user's: TOML by its extension, else JSON5. The file and
    /// the tables on the way to `key` are created where missing.
    Entry { path: PathBuf, key: Vec<String>, edit: Edit },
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
        Self::entry(path, key, Edit::Set(value.into()))
    }

    pub fn include(path: &Path, key: &[&str], member: impl Into<Value>) -> Self {
        Self::entry(path, key, Edit::Include(member.into()))
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::File { path, .. } | Self::Link { path, .. } | Self::Entry { path, .. } => path,
        }
    }

    /// Whether making one overrides the other.
    pub(super) fn same_place(&self, other: &Self) -> bool {
        match (self, other) {
            (
                Self::Entry { path, key, edit: Edit::Set(_) },
                Self::Entry { path: other_path, key: other_key, edit: Edit::Set(_) },
            ) => path == other_path && key == other_key,
            (Self::Entry { .. }, _) | (_, Self::Entry { .. }) => self == other,
            _ => self.path() == other.path(),
        }
    }

    /// Whether one is an entry inside the other.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Entry { path, key, .. }, Self::Entry { path: other_path, key: other_key, .. }) => {
                path == other_path
                    && key.len() != other_key.len()
                    && key.iter().zip(other_key).all(|(a, b)| a == b)
            }
            _ => false,
        }
    }

    fn entry(path: &Path, key: &[&str], edit: Edit) -> Self {
        Self::Entry { path: path.to_owned(), key: key.iter().map(|part| (*part).to_owned()).collect(), edit }
    }
}
