//! The record of each run, by which its hooks and tools learn its role, agent and project even in a
//! process that did not inherit its environment.

use std::path::PathBuf;

use rusqlite::{Connection, params};
use signet_harness::Role;

use crate::caller::Caller;
use crate::error::StoreError;
use crate::sql::{self, StoredRole};
use crate::store::Store;

const RUNS_KEPT: i64 = 1_000;
/// How the ticket of a heartbeat's run starts. No other has letters beyond hexadecimal.
pub const JOB_TICKET: &str = "job";

pub struct Recorded {
    pub ticket: String,
    pub cwd: PathBuf,
    pub agent: Option<String>,
    pub role: Role,
    /// The harness's id for the session, once a hook has told it.
    pub session: Option<String>,
}

pub fn record(store: &Store, caller: &Caller, ticket: &str, session: Option<&str>) -> Result<(), StoreError> {
    let Caller { harness, project, cwd, agent, role, .. } = caller;
    store.open()?.write(|db| {
        db.execute(
            "INSERT OR REPLACE INTO runs (ticket, harness, project, cwd, agent, role, session)
             VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![ticket, harness, project.id, cwd.to_string_lossy(), agent, role.name(), session],
        )?;
        db.execute("DELETE FROM runs WHERE id <= ?", [db.last_insert_rowid() - RUNS_KEPT])?;
        Ok(())
    })
}

/// The run with this ticket.
pub fn find(store: &Store, harness: &str, ticket: &str) -> Result<Option<Recorded>, StoreError> {
    latest(store, "ticket = ? AND harness = ?", params![ticket, harness])
}

/// The last run for the same harness, project, agent and role that has a session to resume, and was no heartbeat's.
pub fn last_like(store: &Store, caller: &Caller) -> Result<Option<Recorded>, StoreError> {
    let values = params![caller.harness, caller.project.id, caller.agent, caller.role.name(), JOB_TICKET];
    let condition = "harness = ? AND project = ? AND agent IS ? AND role = ? AND session NOT NULL AND instr(ticket, ?) != 1";
    latest(store, condition, values)
}

/// Whether a heartbeat or a dispatch started this session.
pub(crate) fn is_background(db: &Connection, harness: &str, session: &str) -> Result<bool, StoreError> {
    let sql = "SELECT 1 FROM runs WHERE harness = ? AND session = ? AND (role = ? OR instr(ticket, ?) = 1)";
    Ok(db.prepare_cached(sql)?.exists([harness, session, Role::Worker.name(), JOB_TICKET])?)
}

/// The first session to show a run's ticket is the run's own; later ones are its subagents.
pub fn note_session(store: &Store, ticket: &str, session: &str) -> Result<(), StoreError> {
    let sql = "UPDATE runs SET session = ? WHERE ticket = ? AND session IS NULL";
    sql::run(&store.open()?.db, sql, [session, ticket]).map(drop)
}

fn latest(
    store: &Store,
    condition: &str,
    values: impl rusqlite::Params,
) -> Result<Option<Recorded>, StoreError> {
    let Some(database) = store.existing()? else { return Ok(None) };
    let sql = format!(
        "SELECT ticket, cwd, agent, role, session FROM runs WHERE {condition} ORDER BY id DESC LIMIT 1"
    );
    sql::row(&database.db, &sql, values, |row| {
        let cwd = row.get::<_, String>(1)?.into();
        Ok(Recorded {
            ticket: row.get(0)?,
            cwd,
            agent: row.get(2)?,
            role: row.get::<_, StoredRole>(3)?.0,
            session: row.get(4)?,
        })
    })
}
