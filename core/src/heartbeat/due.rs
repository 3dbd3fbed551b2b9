//! Making sure that a due job runs once, however many callers overlap.

use std::fs::TryLockError;

use jiff::Timestamp;
use rusqlite::params;

use super::Job;
use crate::store::{self, StoreError};
use crate::{Signet, files};

/// The right to run a job now. Until it is dropped, no other process starts that job.
pub struct Claim {
    _lock: fs_err::File,
}

/// Records the run before it starts: a crash then costs one run, and never repeats one.
pub fn claim(signet: &Signet, job: &Job) -> Result<Option<Claim>, StoreError> {
    if !job.enabled {
        return Ok(None);
    }
    let store = signet.store()?;
    let name = format!("job-{}.lock", &files::digest(job.key.as_bytes())[..16]);
    let lock = files::open_private(&signet.workspace.state_dir().join(name))?;
    match lock.file().try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Ok(None),
        Err(TryLockError::Error(error)) => return Err(error.into()),
    }
    let now = &signet.host.now;
    let seconds = now.timestamp().as_second();
    store.write(|db| {
        db.execute("INSERT OR IGNORE INTO heartbeats VALUES (?, ?, NULL)", params![job.key, seconds])?;
        // A date that a wrong clock wrote would hold the job up until it came.
        let dates = params![job.key, signet.host.latest_plausible_time().as_second(), seconds];
        db.execute(
            "UPDATE heartbeats SET first_seen = ?3, last_run = NULL WHERE job = ?1 AND last_run > ?2",
            dates,
        )?;
        db.execute("UPDATE heartbeats SET first_seen = ?3 WHERE job = ?1 AND first_seen > ?2", dates)?;
        let first_seen =
            db.query_row("SELECT first_seen FROM heartbeats WHERE job = ?", [&job.key], |row| row.get(0))?;
        if !job.schedule.is_due(now, instant(first_seen), last_run(signet, job)?) {
            return Ok(None);
        }
        db.execute("UPDATE heartbeats SET last_run = ? WHERE job = ?", params![seconds, job.key])?;
        Ok(Some(Claim { _lock: lock }))
    })
}

pub fn last_run(signet: &Signet, job: &Job) -> Result<Option<Timestamp>, StoreError> {
    let Some(store) = signet.existing_store()? else { return Ok(None) };
    let last =
        store::row(&store.db, "SELECT last_run FROM heartbeats WHERE job = ?", [&job.key], |row| row.get(0));
    Ok(last?.flatten().map(instant))
}

fn instant(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or_default()
}
