//! What earlier imports dealt with, where the store's own rows would not show it.

use crate::Signet;
use crate::store::{self, StoreError};

/// The key of the old database's size and time at the last whole import.
pub(super) const STATE: &str = "state";

pub(super) struct Ledger<'a> {
    signet: &'a Signet,
    read_only: bool,
}

impl<'a> Ledger<'a> {
    pub fn new(signet: &'a Signet, read_only: bool) -> Self {
        Self { signet, read_only }
    }

    pub fn get(&self, key: &str) -> Result<Option<String>, StoreError> {
        self.first("SELECT value FROM imported WHERE key = ?", key)
    }

    /// Whether a memory or a session with this id is here, or was erased, or was merged into another.
    pub fn knows(&self, id: &str) -> Result<bool, StoreError> {
        let sql = "SELECT id FROM memories WHERE id = ?1 UNION ALL SELECT id FROM sessions WHERE id = ?1
                   UNION ALL SELECT id FROM erased WHERE id = ?1 UNION ALL SELECT key FROM imported WHERE key = ?1";
        Ok(self.first(sql, id)?.is_some())
    }

    pub fn note(&self, entries: &[(String, String)]) -> Result<(), StoreError> {
        if self.read_only || entries.is_empty() {
            return Ok(());
        }
        let sql = "INSERT OR REPLACE INTO imported VALUES (?, ?)";
        self.signet.store()?.write(|db| {
            entries.iter().try_for_each(|(key, value)| store::run(db, sql, [key, value]).map(drop))
        })
    }

    fn first(&self, sql: &str, key: &str) -> Result<Option<String>, StoreError> {
        self.signet
            .existing_store()?
            .map_or(Ok(None), |store| store::row(&store.db, sql, [key], |row| row.get(0)))
    }
}
