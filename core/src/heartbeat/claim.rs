//! Making sure that a job runs once, however many callers overlap, and keeping how it went.

use std::fs::TryLockError;
use std::io;
use std::path::PathBuf;

use signet_harness::files;
use signet_store::heartbeats::{self, RunResult};
use signet_store::{Store, StoreError};

use super::Job;

/// The right to run a job now. Until it is dropped, no other process starts that job.
pub struct Claim<'a> {
    store: &'a Store,
    job: &'a Job,
    _lock: fs_err::File,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum When {
    IfDue,
    Now,
}

impl Claim<'_> {
    pub fn finish(self, result: &RunResult) -> Result<(), StoreError> {
        heartbeats::set_result(self.store, &self.job.key, result)
    }
}

/// Records the run before it starts: a crash then costs one run, and never repeats one.
pub fn claim<'a>(store: &'a Store, job: &'a Job, when: When) -> Result<Option<Claim<'a>>, StoreError> {
    files::create_ignored_dir(&store.layout.state_dir())?;
    let lock = files::open_private(&lock_file(store, job))?;
    if !is_granted(lock.file().try_lock())? {
        return Ok(None);
    }
    let is_due = |first_seen, last_run| match when {
        When::IfDue => job.schedule.is_due(&store.clock.local, first_seen, last_run),
        When::Now => true,
    };
    Ok(if heartbeats::start_if(store, &job.key, is_due)? {
        Some(Claim { store, job, _lock: lock })
    } else {
        None
    })
}

/// A run that was started and that no process holds any more has failed.
pub fn last_result(store: &Store, job: &Job) -> Result<Option<RunResult>, StoreError> {
    let result = heartbeats::result(store, &job.key)?;
    if result != Some(RunResult::Running) {
        return Ok(result);
    }
    let lock = files::optional(fs_err::File::open(lock_file(store, job)))?;
    if let Some(lock) = &lock
        && !is_granted(lock.file().try_lock_shared())?
    {
        return Ok(result);
    }
    // It may have finished just now.
    Ok(match heartbeats::result(store, &job.key)? {
        Some(RunResult::Running) => Some(RunResult::Failed("Signet was stopped before the run ended".into())),
        finished => finished,
    })
}

fn is_granted(attempt: Result<(), TryLockError>) -> io::Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

fn lock_file(store: &Store, job: &Job) -> PathBuf {
    store.layout.state_dir().join(format!("job-{}.lock", &files::sha256(job.key.as_bytes())[..16]))
}
