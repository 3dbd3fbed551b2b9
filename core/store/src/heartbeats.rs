//! When each scheduled job was first seen and last run, and how that went. The times are in seconds.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use crate::error::StoreError;
use crate::sql::{self, Json};
use crate::store::Store;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunResult {
    Running,
    Succeeded,
    /// With Signet's own account of why, which holds none of the harness's output.
    Failed(String),
}

/// Records a run now, if `is_due` says so from when the job was first seen and when it last ran.
pub fn start_if(
    store: &Store,
    job: &str,
    is_due: impl FnOnce(Timestamp, Option<Timestamp>) -> bool,
) -> Result<bool, StoreError> {
    let now = store.clock.now().as_second();
    store.open()?.write(|db| {
        db.execute("INSERT OR IGNORE INTO heartbeats (job, first_seen) VALUES (?, ?)", params![job, now])?;
        // A date that a wrong clock wrote would hold the job up until it came.
        let dates = params![job, store.clock.latest_plausible().as_second(), now];
        db.execute(
            "UPDATE heartbeats SET first_seen = ?3, last_run = NULL WHERE job = ?1 AND last_run > ?2",
            dates,
        )?;
        db.execute("UPDATE heartbeats SET first_seen = ?3 WHERE job = ?1 AND first_seen > ?2", dates)?;
        let first_seen =
            db.query_row("SELECT first_seen FROM heartbeats WHERE job = ?", [job], |row| row.get(0))?;
        if !is_due(instant(first_seen), last_run(store, job)?) {
            return Ok(false);
        }
        db.execute("UPDATE heartbeats SET last_run = ? WHERE job = ?", params![now, job])?;
        write_result(db, job, &RunResult::Running)?;
        Ok(true)
    })
}

pub fn last_run(store: &Store, job: &str) -> Result<Option<Timestamp>, StoreError> {
    let Some(database) = store.existing()? else { return Ok(None) };
    let last =
        sql::row(&database.db, "SELECT last_run FROM heartbeats WHERE job = ?", [job], |row| row.get(0))?;
    Ok(last.flatten().map(instant))
}

pub fn set_result(store: &Store, job: &str, result: &RunResult) -> Result<(), StoreError> {
    store.open()?.write(|db| write_result(db, job, result))
}

pub fn result(store: &Store, job: &str) -> Result<Option<RunResult>, StoreError> {
    let sql = "SELECT result FROM heartbeat_results WHERE job = ?";
    store.read(|db| sql::row(db, sql, [job], |row| Ok(row.get::<_, Json<RunResult>>(0)?.0)))
}

fn write_result(db: &Connection, job: &str, result: &RunResult) -> Result<(), StoreError> {
    let sql = "INSERT OR REPLACE INTO heartbeat_results (job, result) VALUES (?, ?)";
    sql::run(db, sql, params![job, Json(result)]).map(drop)
}

fn instant(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or_default()
}
