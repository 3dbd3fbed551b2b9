//! The locks around the store's file, which SQLite's own do not cover: creating it, and replacing it.

use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{io, thread};

use signet_harness::files;

use crate::error::StoreError;
use crate::layout::Layout;

/// Every process that has the store open shares a lock on this file. It is made once the store is, and so
/// also shows that there has been one.
pub(super) fn use_file(layout: &Layout) -> PathBuf {
    layout.state_dir().join("signet.lock")
}

fn change_file(layout: &Layout) -> PathBuf {
    layout.state_dir().join("change.lock")
}

/// Keeps the store from being replaced. `None` if there has been no store.
pub(super) fn share(layout: &Layout, timeout: Duration) -> Result<Option<File>, StoreError> {
    let Some(file) = files::optional(File::open(use_file(layout)))? else { return Ok(None) };
    wait_for(timeout, || file.try_lock_shared())?;
    Ok(Some(file))
}

/// The sole right to create, migrate or replace the store.
pub(super) fn change(layout: &Layout, timeout: Duration) -> Result<File, StoreError> {
    files::create_ignored_dir(&layout.state_dir())?;
    let file = files::open_private(&change_file(layout))?.into_file();
    wait_for(timeout, || file.try_lock())?;
    Ok(file)
}

/// While this is held, no other process has the store open.
pub(crate) struct Exclusive {
    _change: File,
    _use: File,
}

pub(crate) fn exclusive(layout: &Layout, timeout: Duration) -> Result<Exclusive, StoreError> {
    let change = change(layout, timeout)?;
    let file = files::open_private(&use_file(layout))?.into_file();
    wait_for(timeout, || file.try_lock())?;
    Ok(Exclusive { _change: change, _use: file })
}

/// Whether another process waits to replace the store, so that long work should make way.
pub(crate) fn is_wanted(layout: &Layout) -> bool {
    File::open(change_file(layout))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

fn wait_for(timeout: Duration, try_lock: impl Fn() -> Result<(), TryLockError>) -> Result<(), StoreError> {
    let started = Instant::now();
    loop {
        match try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::Error(error)) if error.kind() == io::ErrorKind::Unsupported => return Ok(()),
            Err(TryLockError::Error(error)) => return Err(error.into()),
            Err(TryLockError::WouldBlock) if started.elapsed() >= timeout => return Err(StoreError::InUse),
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(2)),
        }
    }
}
