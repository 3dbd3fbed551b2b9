//! What a connector knows while it plans an install or examines one. None of it can write.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::error::InstallError;
use crate::host::Host;
use crate::tool::ToolSummary;

/// The user's configuration files, as they will be once earlier changes are made.
pub trait ConfigFiles {
    /// A JSON, JSONC, JSON5 or TOML file as data; `Null` if there is none.
    fn data(&self, path: &Path) -> Result<Value, InstallError>;
}

pub struct Setup<'a> {
    pub host: &'a Host,
    /// The path by which plugins call Signet. It survives an upgrade.
    pub executable: PathBuf,
    /// The workspace's root.
    pub workspace: &'a Path,
    /// Whether `signet` would find that workspace with no flag and no variable.
    pub is_default_workspace: bool,
    pub tools: &'a [ToolSummary],
    /// The variables that the user wants tools to have, besides the usual ones.
    pub tool_env: &'a BTreeSet<String>,
    pub files: &'a dyn ConfigFiles,
}

impl Setup<'_> {
    /// The command line that runs Signet with `args` on this workspace, executable first.
    pub fn argv(&self, args: &[&str]) -> Vec<String> {
        let mut argv = vec![self.executable.display().to_string()];
        argv.extend(args.iter().map(|arg| (*arg).to_owned()));
        if !self.is_default_workspace {
            argv.extend(["--path".into(), self.workspace.display().to_string()]);
        }
        argv
    }

    /// See [`ConfigFiles::data`].
    pub fn config(&self, path: &Path) -> Result<Value, InstallError> {
        self.files.data(path)
    }
}
