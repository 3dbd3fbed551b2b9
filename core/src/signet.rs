//! What every operation starts from.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::config::{Config, Layers};
use crate::connector::Connector;
use crate::hint::did_you_mean;
use crate::store::{self, Store, StoreError};
use crate::workspace::Workspace;
use crate::{Hint, Host, files};

/// One user's Signet at one moment. The configuration and the store are opened on first use.
///
/// A server makes a new one for each request, so that it sees edits and the right time.
pub struct Signet {
    pub host: Host,
    pub workspace: Workspace,
    pub layers: Layers,
    pub connectors: &'static [&'static dyn Connector],
    /// How long to wait for another process's lock on the store. Hooks shorten it.
    pub patience: Cell<Duration>,
    /// Unsaved text that stands in for files, so that an editor can preview it. `None` is a deleted file.
    pub drafts: BTreeMap<PathBuf, Option<String>>,
    config: OnceCell<Config>,
    store: OnceCell<Store>,
    warnings: RefCell<Vec<String>>,
}

impl Signet {
    pub fn new(
        host: Host,
        workspace: Workspace,
        layers: Layers,
        connectors: &'static [&'static dyn Connector],
    ) -> Self {
        let patience = Cell::new(Duration::from_secs(30));
        Self {
            host,
            workspace,
            layers,
            connectors,
            patience,
            drafts: BTreeMap::new(),
            config: OnceCell::new(),
            store: OnceCell::new(),
            warnings: RefCell::default(),
        }
    }

    /// The same workspace and layers, with nothing opened yet.
    pub fn on_host(&self, host: Host) -> Self {
        Self::new(host, self.workspace.clone(), self.layers.clone(), self.connectors)
    }

    pub fn connector(&self, id: &str) -> Option<&'static dyn Connector> {
        self.connectors.iter().copied().find(|connector| connector.id().eq_ignore_ascii_case(id))
    }

    /// The connector that a user named.
    pub fn named_connector(&self, id: &str) -> Result<&'static dyn Connector, UnknownHarness> {
        self.connector(id).ok_or_else(|| {
            let known: Vec<_> = self.connectors.iter().map(|connector| connector.id()).collect();
            UnknownHarness { id: id.into(), suggestion: did_you_mean(id, known.iter().copied()), known }
        })
    }

    /// A file that the user wrote, or its draft.
    pub fn read_text(&self, path: &Path) -> io::Result<Option<String>> {
        self.drafts.get(path).map_or_else(|| files::read_text(path), |draft| Ok(draft.clone()))
    }

    /// A path for people to read: relative if it is in the workspace.
    pub fn origin(&self, path: &Path) -> String {
        let inside = path.strip_prefix(self.workspace.root());
        inside.map_or_else(|_| self.host.show(path), |inside| inside.display().to_string())
    }

    /// All of the configuration that could be read. [`Config::check`] tells whether that is all of it.
    pub fn config(&self) -> &Config {
        self.config.get_or_init(|| Config::load(self))
    }

    /// The store, created if there is none.
    pub fn store(&self) -> Result<&Store, StoreError> {
        if let Some(store) = self.store.get() {
            return Ok(store);
        }
        // One that would not open is tried again when next asked for, but not waited for again.
        let store = Store::open(&self.workspace, self.patience.get())
            .inspect_err(|_| self.patience.set(Duration::ZERO))?;
        Ok(self.store.get_or_init(|| store))
    }

    /// The store, for those who only read and so should create nothing.
    pub fn existing_store(&self) -> Result<Option<&Store>, StoreError> {
        let workspace = &self.workspace;
        if self.store.get().is_some() || workspace.store_file().exists() || store::has_existed(workspace) {
            self.store().map(Some)
        } else {
            Ok(None)
        }
    }

    /// The result of writing a file that derives from the store. A failure there must not undo the
    /// change to the store, so it becomes a warning.
    pub(crate) fn derived<T>(&self, written: Result<T, StoreError>) -> Result<Option<T>, StoreError> {
        match written {
            Err(StoreError::Io(error)) => {
                let warning = format!("a file that follows the store is out of date: {error}");
                if !self.warnings.borrow().contains(&warning) {
                    self.warnings.borrow_mut().push(warning);
                }
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// What has gone wrong so far without failing anything.
    pub fn take_warnings(&self) -> Vec<String> {
        self.warnings.take()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("unknown harness `{id}`{suggestion}")]
pub struct UnknownHarness {
    id: String,
    suggestion: String,
    known: Vec<&'static str>,
}

impl Hint for UnknownHarness {
    fn hint(&self) -> Option<String> {
        Some(format!("the harnesses are {}", self.known.join(", ")))
    }
}
