//! What every operation starts from.

use std::cell::OnceCell;
use std::time::Duration;

use crate::Host;
use crate::config::{Config, Layers};
use crate::connector::Connector;
use crate::store::{Store, StoreError};
use crate::workspace::Workspace;

/// One user's Signet at one moment. The configuration and the store are opened on first use.
///
/// A server makes a new one for each request, so that it sees edits and the right time.
pub struct Signet {
    pub host: Host,
    pub workspace: Workspace,
    pub layers: Layers,
    pub connectors: &'static [&'static dyn Connector],
    /// How long to wait for another process's lock on the store. Hooks shorten it.
    pub patience: Duration,
    config: OnceCell<Config>,
    store: OnceCell<Store>,
}

impl Signet {
    pub fn new(
        host: Host,
        workspace: Workspace,
        layers: Layers,
        connectors: &'static [&'static dyn Connector],
    ) -> Self {
        let patience = Duration::from_secs(30);
        Self {
            host,
            workspace,
            layers,
            connectors,
            patience,
            config: OnceCell::new(),
            store: OnceCell::new(),
        }
    }

    pub fn connector(&self, id: &str) -> Option<&'static dyn Connector> {
        self.connectors.iter().copied().find(|connector| connector.id().eq_ignore_ascii_case(id))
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
        let store = Store::open(&self.workspace, self.patience)?;
        Ok(self.store.get_or_init(|| store))
    }

    /// The store, for those who only read and so should create nothing.
    pub fn existing_store(&self) -> Result<Option<&Store>, StoreError> {
        let exists = self.store.get().is_some() || self.workspace.store_file().exists();
        exists.then(|| self.store()).transpose()
    }
}
