//! Writing the whole store, log and all, to one file.

use std::io::{self, Read};
use std::path::Path;

use signet_harness::files;

use super::draft::Draft;
use super::error::RecoveryError;
use super::notes;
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
    let draft = Draft::new(path.parent().unwrap_or(&path), ".signet-backup").map_err(named)?;
    let copy = draft.database();
    files::open_private(&copy).map_err(named)?;
    database.db.execute("VACUUM INTO ?", [copy.to_string_lossy()])?;
    notes::pack(&store.layout, &copy)?;
    files::open_private(&copy)?.sync_all().map_err(named)?;
    let contents = Contents::of(&database::connect_without_writing(&copy)?)?;
    fs_err::rename(&copy, &path)?;
    Ok(contents)
}

/// An empty file, as `mktemp` leaves, or an earlier backup.
fn may_be_replaced(path: &Path) -> bool {
    if !path.is_file() || database::log_of(path).exists() {
        return false;
    }
    if path.metadata().is_ok_and(|file| file.len() == 0) {
        return true;
    }
    has_header_of_backup(path)
        && database::connect_without_writing(path).is_ok_and(|db| Contents::of(&db).is_ok())
}

/// A live store's header says WAL mode, even while it has no log. A backup's never does.
fn has_header_of_backup(path: &Path) -> bool {
    const MODE_AT: usize = 18;
    const ROLLBACK_MODE: [u8; 2] = [1, 1];
    let mut header = [0; MODE_AT + ROLLBACK_MODE.len()];
    let read = fs_err::File::open(path).and_then(|mut file| file.read_exact(&mut header));
    read.is_ok() && header[MODE_AT..] == ROLLBACK_MODE
}
