//! What a connector asks to have cleared away.

use std::path::{Path, PathBuf};

use serde_json::Value;

/// Something that the old Signet may have left. One that is not there changes nothing.
#[derive(Debug, Clone)]
pub enum Leftover {
    /// A file, link or folder whose path alone shows that it is the old Signet's.
    Path(PathBuf),
    /// A file that is the old Signet's if it holds one of these.
    FileWith { path: PathBuf, marks: &'static [&'static str] },
    /// A folder that goes if the other leftovers were all that it held.
    EmptyFolder(PathBuf),
    /// The links to the old built-in skills in this folder.
    SkillLinks(PathBuf),
    /// The links in this folder to the workspace's own folders of the same names.
    WorkspaceLinks(PathBuf),
    /// The lines from `start` through `end`. A file with nothing else in it goes too.
    Lines { path: PathBuf, start: &'static str, end: &'static str },
    /// A setting of a configuration file, with numbers for places in arrays. Settings go one after the
    /// other, so list an array's later members first.
    Setting { path: PathBuf, key: Vec<String> },
    /// A setting that goes if it is an empty table or array by now.
    EmptySetting { path: PathBuf, key: Vec<String> },
    /// A setting that must get this value.
    Value { path: PathBuf, key: Vec<String>, value: Value },
}

impl Leftover {
    pub fn setting(path: &Path, key: &[&str]) -> Self {
        Self::Setting { path: path.into(), key: key.iter().map(|part| (*part).into()).collect() }
    }

    pub fn empty_setting(path: &Path, key: &[&str]) -> Self {
        Self::EmptySetting { path: path.into(), key: key.iter().map(|part| (*part).into()).collect() }
    }

    /// A setting that is there, and each table or array above it that held nothing else.
    pub fn pruned(path: &Path, key: &[&str]) -> Vec<Self> {
        let above = (1..key.len()).rev().map(|depth| Self::empty_setting(path, &key[..depth]));
        [Self::setting(path, key)].into_iter().chain(above).collect()
    }

    pub fn value(path: &Path, key: &[&str], value: impl Into<Value>) -> Self {
        Self::Value {
            path: path.into(),
            key: key.iter().map(|part| (*part).into()).collect(),
            value: value.into(),
        }
    }
}
