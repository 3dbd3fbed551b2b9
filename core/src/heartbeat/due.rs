//! Making sure that a due job runs once, however many callers overlap.

use std::fs::TryLockError;

use signet_harness::files;
use signet_store::{Store, StoreError, heartbeats};

use super::Job;

/// The right to run a job now. Until it is dropped, no other process starts that job.
pub struct Claim {
    _lock: fs_err::File,
}

/// Records the run before it starts: a crash then costs one run, and never repeats one.
pub fn claim(store: &Store, job: &Job) -> Result<Option<Claim>, StoreError> {
    if !job.enabled {
        return Ok(None);
    }
    files::create_ignored_dir(&store.layout.state_dir())?;
    let name = format!("job-{}.lock", &files::sha256(job.key.as_bytes())[..16]);
    let lock = files::open_private(&store.layout.state_dir().join(name))?;
    match lock.file().try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Ok(None),
        Err(TryLockError::Error(error)) => return Err(error.into()),
    }
    let is_due = |first_seen, last_run| job.schedule.is_due(&store.clock.local, first_seen, last_run);
    Ok(if heartbeats::start_if(store, &job.key, is_due)? { Some(Claim { _lock: lock }) } else { None })
}
