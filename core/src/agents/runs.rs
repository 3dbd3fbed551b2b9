//! The record of each run, by which its hooks and tools learn its role, agent and project even in a
//! process that did not inherit its environment.

use std::path::PathBuf;

use rusqlite::params;

use crate::connector::Session;
use crate::store::{self, StoreError};
use crate::{Caller, Role, Signet};

pub const TICKET_VARIABLE: &str = "SIGNET_RUN";
const RUNS_KEPT: i64 = 1_000;

pub struct Recorded {
    pub ticket: String,
    pub cwd: PathBuf,
    pub agent: Option<String>,
    pub role: Role,
    /// The harness's id for the session, once a hook has told it.
    pub session: Option<String>,
}

pub fn record(
    signet: &Signet,
    caller: &Caller,
    ticket: &str,
    session: Option<&str>,
) -> Result<(), StoreError> {
    let Caller { harness, project, cwd, agent, role, .. } = caller;
    signet.store()?.write(|db| {
        db.execute(
            "INSERT OR REPLACE INTO runs (ticket, harness, project, cwd, agent, role, session)
             VALUES (?, ?, ?, ?, ?, ?, ?)",
            params![ticket, harness, project.key(), cwd.to_string_lossy(), agent, role, session],
        )?;
        db.execute("DELETE FROM runs WHERE id <= ?", [db.last_insert_rowid() - RUNS_KEPT])?;
        Ok(())
    })
}

/// The run that started this session.
pub fn behind(signet: &Signet, harness: &str, session: &Session) -> Option<Recorded> {
    latest(signet, "ticket = ? AND harness = ?", params![ticket_of(signet, session)?, harness]).ok()?
}

/// The last run for the same harness, project, agent and role that has a session to resume.
pub fn last_like(signet: &Signet, caller: &Caller) -> Result<Option<Recorded>, StoreError> {
    let values = params![caller.harness, caller.project.key(), caller.agent, caller.role];
    latest(signet, "harness = ? AND project = ? AND agent IS ? AND role = ? AND session NOT NULL", values)
}

/// The first session to show a run's ticket is the run's own; later ones are its subagents.
pub fn note_session(signet: &Signet, harness: &str, session: &Session) -> Result<(), StoreError> {
    let unnamed = behind(signet, harness, session).filter(|run| run.session.is_none());
    if let (Some(run), Some(id)) = (unnamed, &session.id) {
        let sql = "UPDATE runs SET session = ? WHERE ticket = ? AND session IS NULL";
        signet.store()?.db.execute(sql, params![id, run.ticket])?;
    }
    Ok(())
}

fn ticket_of<'a>(signet: &'a Signet, session: &'a Session) -> Option<&'a str> {
    session.ticket.as_deref().or_else(|| signet.host.var(TICKET_VARIABLE))
}

fn latest(
    signet: &Signet,
    condition: &str,
    values: impl rusqlite::Params,
) -> Result<Option<Recorded>, StoreError> {
    let Some(store) = signet.existing_store()? else { return Ok(None) };
    let sql = format!(
        "SELECT ticket, cwd, agent, role, session FROM runs WHERE {condition} ORDER BY id DESC LIMIT 1"
    );
    store::row(&store.db, &sql, values, |row| {
        let cwd = row.get::<_, String>(1)?.into();
        Ok(Recorded { ticket: row.get(0)?, cwd, agent: row.get(2)?, role: row.get(3)?, session: row.get(4)? })
    })
}
