//! What every operation starts from.

use std::cell::OnceCell;
use std::path::Path;

use signet_harness::host::Host;
use signet_harness::{Connector, Role};
use signet_store::{Caller, Project, Store, StoreError};

use crate::config::{Config, Layers, Sources};
use crate::harnesses::Harnesses;
use crate::install;
use crate::projects::{Finder, Found, Git};
use crate::workspace::{Drafts, Workspace};

/// One user's Signet at one moment. The configuration and the store are opened on first use.
///
/// A server makes a new one for each request, so that it sees edits and the right time. Only the modules that
/// join several parts take all of it; those below take the parts that they use.
pub struct Signet {
    pub host: Host,
    pub workspace: Workspace,
    pub layers: Layers,
    pub harnesses: Harnesses,
    pub store: Store,
    pub git: Git,
    pub drafts: Drafts,
    config: OnceCell<Config>,
}

impl Signet {
    pub fn new(host: Host, workspace: Workspace, layers: Layers, harnesses: Harnesses) -> Self {
        let store = Store::new(workspace.layout.clone(), host.clock.clone());
        Self {
            host,
            workspace,
            layers,
            harnesses,
            store,
            git: Git::default(),
            drafts: Drafts::default(),
            config: OnceCell::new(),
        }
    }

    /// All of the configuration that could be read. [`Config::check`] tells whether that is all of it.
    pub fn config(&self) -> &Config {
        let Self { host, workspace, harnesses, drafts, .. } = self;
        self.config.get_or_init(|| {
            Config::load(&Sources { host, workspace, harnesses: *harnesses, drafts }, &self.layers)
        })
    }

    /// A path for people to read: relative if it is in the workspace.
    pub fn show(&self, path: &Path) -> String {
        self.workspace.show(&self.host, path)
    }

    /// The project of a memory or a session, for people to read.
    pub fn show_project(&self, project: Option<&Project>) -> String {
        project.map_or("global".into(), |project| self.host.show(&project.folder))
    }

    /// The harnesses that Signet was installed into.
    pub fn connected(&self) -> Vec<&'static dyn Connector> {
        install::connected(&self.host, &self.workspace, self.harnesses)
    }

    pub fn projects(&self) -> Finder<'_> {
        Finder::new(&self.host, &self.store, &self.git)
    }

    /// Whether sessions in `folder`, which is in `project`, are kept out of the store by `capture.exclude`.
    pub fn excludes(&self, folder: &Path, project: &Project) -> Result<bool, StoreError> {
        self.projects().excludes(&self.config().capture.exclude, folder, project)
    }

    /// The role of whoever runs a command. One that is not understood gets the least trust.
    pub fn role(&self) -> Role {
        self.host.var("SIGNET_ROLE").map_or(Role::Lead, |role| role.parse().unwrap_or(Role::Guest))
    }

    /// A command run in `folder`.
    pub fn caller_in(&self, folder: &Path) -> Caller {
        let cwd = self.host.resolve(folder, &self.host.cwd);
        let Found { project, projects_above, is_home } = self.projects().find(&cwd);
        Caller {
            harness: None,
            session: None,
            cwd,
            project,
            projects_above,
            remembers_globally: is_home,
            agent: self.host.var("SIGNET_AGENT_ID").map(str::to_owned),
            role: self.role(),
            model: None,
        }
    }

    /// A command run in the current folder.
    pub fn caller_here(&self) -> Caller {
        self.caller_in(&self.host.cwd)
    }
}
