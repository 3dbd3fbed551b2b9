//! Finding the workspace, and the files in it.

use std::path::{Path, PathBuf};

use signet_harness::host::Host;
use signet_store::layout::Layout;

use super::identity::IdentityFile;

/// `--path`, else `SIGNET_PATH`, else `~/.agents`. Other tools share it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Workspace {
    pub layout: Layout,
}

impl Workspace {
    pub fn locate(host: &Host, path: Option<&Path>) -> Self {
        let given = path.map(|path| host.resolve(path, &host.cwd)).or_else(|| host.path_var("SIGNET_PATH"));
        Self { layout: Layout::new(given.unwrap_or_else(|| default_root(host)), host.home.clone()) }
    }

    pub fn is_default(&self, host: &Host) -> bool {
        self.root() == default_root(host)
    }

    pub fn root(&self) -> &Path {
        self.layout.root()
    }

    pub fn join(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root().join(path)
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

    /// Signet's own folder.
    pub fn state_dir(&self) -> PathBuf {
        self.layout.state_dir()
    }

    /// A path for people to read: relative if it is in the workspace.
    pub fn show(&self, host: &Host, path: &Path) -> String {
        match path.strip_prefix(self.root()) {
            Ok(inside) => inside.display().to_string(),
            Err(_) => host.show(path),
        }
    }
}

/// Whether `name` can be one folder's name, and a word on a command line.
pub fn is_plain_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
}

fn default_root(host: &Host) -> PathBuf {
    host.home.join(".agents")
}
