//! The folder that holds a user's identity, configuration and store.

mod identity;
mod project;
pub mod skills;

use std::path::{Path, PathBuf};

pub use identity::IdentityFile;
pub use project::Project;

use crate::Host;

/// `--path`, else `SIGNET_PATH`, else `~/.agents`. Other tools share it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Workspace {
    root: PathBuf,
}

impl Workspace {
    pub fn locate(host: &Host, path: Option<&Path>) -> Self {
        let given = path.map(|path| host.resolve(path, &host.cwd)).or_else(|| host.path_var("SIGNET_PATH"));
        given.map_or_else(|| Self::default_for(host), |root| Self { root })
    }

    pub fn default_for(host: &Host) -> Self {
        Self { root: host.home.join(".agents") }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn join(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join(path)
    }

    pub fn identity_file(&self, file: IdentityFile) -> PathBuf {
        self.join(file.name())
    }

    /// `agents/NAME/FILE` where that exists, else the workspace's own.
    pub fn identity_file_of(&self, agent: Option<&str>, file: IdentityFile) -> PathBuf {
        let own = agent
            .filter(|name| is_plain_name(name))
            .map(|name| self.join("agents").join(name).join(file.name()));
        own.filter(|path| path.exists()).unwrap_or_else(|| self.identity_file(file))
    }

    pub fn system_prompt_file(&self) -> PathBuf {
        self.join("prompts").join("system.md")
    }

    pub fn config_file(&self) -> PathBuf {
        self.join("agent.yaml")
    }

    pub fn memory_file(&self) -> PathBuf {
        self.join("MEMORY.md")
    }

    pub fn sessions_dir(&self) -> PathBuf {
        self.join("sessions")
    }

    /// Signet's own folder: the store, backups and the install record.
    pub fn state_dir(&self) -> PathBuf {
        self.join(".signet")
    }

    pub fn store_file(&self) -> PathBuf {
        self.state_dir().join("signet.db")
    }
}

/// Whether `name` can be one folder's name, and a word on a command line.
pub fn is_plain_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
}
