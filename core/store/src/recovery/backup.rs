//! Writing the whole store, log and all, to one file.

use std::io;
use std::path::Path;

use signet_harness::files;

use super::error::RecoveryError;
use super::replacement::Contents;
use crate::database;
use crate::store::Store;

/// Others may go on writing meanwhile. An earlier backup at `path` is replaced only by a whole and sound one.
pub fn back_up(store: &Store, path: &Path) -> Result<Contents, RecoveryError> {
    let database = store.existing()?.ok_or(RecoveryError::NoStore)?;
    let path = files::link_target(path);
    if path.exists() && (files::same(&path, &store.layout.store_file()) || !may_be_replaced(&path)) {
        return Err(RecoveryError::Occupied(path));
    }
    if let Some(damage) = database.damage()? {
        return Err(RecoveryError::Damaged(damage));
    }
    let named = |error: io::Error| {
        io::Error::new(error.kind(), format!("cannot write `{}`: {error}", path.display()))
    };
    let mut builder = tempfile::Builder::new();
    let draft =
        builder.prefix(".signet-backup").tempfile_in(path.parent().unwrap_or(&path)).map_err(named)?;
    database.db.execute("VACUUM INTO ?", [draft.path().to_string_lossy()])?;
    draft.as_file().sync_all().map_err(named)?;
    let contents = Contents::of(&database::connect_without_writing(draft.path())?)?;
    draft.persist(&path).map_err(|failure| named(failure.error))?;
    Ok(contents)
}

/// An empty file, as `mktemp` leaves, or an earlier backup. A file with a log is some workspace's live store.
fn may_be_replaced(path: &Path) -> bool {
    let is_store = || database::connect_without_writing(path).is_ok_and(|db| Contents::of(&db).is_ok());
    let is_empty = path.metadata().is_ok_and(|file| file.len() == 0);
    path.is_file() && !database::log_of(path).exists() && (is_empty || is_store())
}
