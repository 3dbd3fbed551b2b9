//! Making a backup the store.

use std::path::Path;

use signet_harness::files;

use super::error::RecoveryError;
use super::notes;
use super::replacement::{Contents, Replaced, Replacement};
use crate::database::{self, locks, schema};
use crate::error::StoreError;
use crate::removals::Removals;
use crate::store::Store;
use crate::{erasure, secrets};

/// A backup that has been checked. Nothing has changed yet.
pub struct Restore {
    pub contents: Contents,
    replacement: Replacement,
}

impl Restore {
    /// The file itself is only read.
    pub fn prepare(store: &Store, backup: &Path) -> Result<Self, RecoveryError> {
        let refuse = |cause: &str| RecoveryError::NotABackup { path: backup.into(), cause: cause.into() };
        if !fs_err::metadata(backup)?.is_file() {
            return Err(refuse("it is not a file"));
        }
        if files::same(backup, &store.layout.store_file()) {
            return Err(refuse("it is the store itself"));
        }
        let checked = Replacement::new(store, Some(backup)).and_then(|replacement| {
            let db = &replacement.db;
            match schema::format_of(db)? {
                0 => return Err(refuse("it holds no store")),
                format if format > schema::LATEST => return Err(StoreError::TooNew(backup.into()).into()),
                _ => {}
            }
            let contents = Contents::of(db)?;
            if let Some(damage) = database::damage_in(db)? {
                return Err(refuse(&damage));
            }
            schema::upgrade(db, store.clock.now())?;
            Ok(Self { contents, replacement })
        });
        match checked {
            Err(RecoveryError::Store(StoreError::Sqlite(error))) => Err(refuse(&error.to_string())),
            checked => checked,
        }
    }

    /// `store` must not have been opened.
    pub fn finish(mut self, store: &Store) -> Result<Replaced, RecoveryError> {
        let lock = locks::exclusive(&store.layout, store.timeout())?;
        let mut removals = Removals::logged(&store.layout)?;
        // The store that is replaced may well be damaged, and then the log is all there is.
        let old = database::connect_without_writing(&store.layout.store_file());
        let _ = old.map(|old| removals.add_from(&old));
        self.replacement.reapply(store, &removals)?;
        notes::unpack(&store.layout, &self.replacement.db)?;
        let replaced = self.replacement.install(store, lock, "replaced")?;
        // A vault that cannot be opened is doctor's to report.
        erasure::scrub(store, &secrets::values_to_redact(&store.layout).unwrap_or_default())?;
        Ok(replaced)
    }
}
