//! What earlier imports dealt with, where the store's own rows would not show it.

use std::ops::RangeInclusive;

use jiff::Timestamp;

use crate::database::schema;
use crate::error::StoreError;
use crate::sql;
use crate::store::Store;

/// The key of the old database's size and time at the last whole import.
pub const STATE: &str = "state";

pub struct Ledger<'a> {
    store: &'a Store,
    read_only: bool,
}

impl<'a> Ledger<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, read_only: false }
    }

    /// One that notes nothing, for a dry run.
    pub fn read_only(store: &'a Store) -> Self {
        Self { store, read_only: true }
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

    /// If the store began with release 0.1.0: from the start of the first session that it captured, if any, to the
    /// upgrade.
    pub fn time_under_first_release(&self) -> Result<Option<RangeInclusive<Timestamp>>, StoreError> {
        let Some(noted) = self.get(schema::FIRST_RELEASE)? else { return Ok(None) };
        let mut times =
            noted.split(' ').filter_map(|time| Timestamp::from_millisecond(time.parse().ok()?).ok());
        Ok(Some(times.next().unwrap_or(Timestamp::MIN)..=times.next().unwrap_or(Timestamp::MAX)))
    }

    pub fn note(&self, entries: &[(String, String)]) -> Result<(), StoreError> {
        if self.read_only || entries.is_empty() {
            return Ok(());
        }
        let sql = "INSERT OR REPLACE INTO imported (key, value) VALUES (?, ?)";
        self.store
            .open()?
            .write(|db| entries.iter().try_for_each(|(key, value)| sql::run(db, sql, [key, value]).map(drop)))
    }

    fn first(&self, sql: &str, key: &str) -> Result<Option<String>, StoreError> {
        self.store
            .existing()?
            .map_or(Ok(None), |database| sql::row(&database.db, sql, [key], |row| row.get(0)))
    }
}
