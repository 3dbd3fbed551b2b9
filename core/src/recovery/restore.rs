//! Making a backup the store.

use std::path::Path;

use super::error::RecoveryError;
use super::replacement::{Contents, Replaced, Replacement};
use crate::store::removals::Removals;
use crate::store::{self, StoreError, locks, schema};
use crate::{Signet, erasure, files, secrets};

/// A backup that has been checked. Nothing has changed yet.
pub struct Restore {
    pub contents: Contents,
    replacement: Replacement,
}

impl Restore {
    /// The file itself is only read.
    pub fn prepare(signet: &Signet, backup: &Path) -> Result<Self, RecoveryError> {
        let refuse = |cause: &str| RecoveryError::NotABackup { path: backup.into(), cause: cause.into() };
        if !fs_err::metadata(backup)?.is_file() {
            return Err(refuse("it is not a file"));
        }
        if files::same(backup, &signet.workspace.store_file()) {
            return Err(refuse("it is the store itself"));
        }
        let checked = Replacement::new(signet, Some(backup)).and_then(|replacement| {
            let db = &replacement.db;
            match schema::format_of(db)? {
                0 => return Err(refuse("it holds no store")),
                format if format > schema::LATEST => return Err(StoreError::TooNew(backup.into()).into()),
                _ => {}
            }
            let contents = Contents::of(db)?;
            if let Some(damage) = store::damage_in(db)? {
                return Err(refuse(&damage));
            }
            schema::migrate(db, schema::LATEST)?;
            Ok(Self { contents, replacement })
        });
        match checked {
            Err(RecoveryError::Store(StoreError::Sqlite(error))) => Err(refuse(&error.to_string())),
            checked => checked,
        }
    }

    /// `signet` must not have its store open.
    pub fn finish(mut self, signet: &Signet) -> Result<Replaced, RecoveryError> {
        let lock = locks::exclusive(&signet.workspace, signet.patience.get())?;
        let mut removals = Removals::logged(&signet.workspace)?;
        // The store that is replaced may well be damaged, and then the log is all there is.
        let old = store::connect_without_writing(&signet.workspace.store_file());
        let _ = old.and_then(|old| removals.add_from(&old));
        self.replacement.reapply(signet, &removals)?;
        let replaced = self.replacement.install(signet, lock, "replaced")?;
        // A vault that cannot be opened is doctor's to report.
        erasure::scrub(signet, &secrets::values_to_redact(signet).unwrap_or_default())?;
        Ok(replaced)
    }
}
