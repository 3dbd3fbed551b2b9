//! What each recent session has been given, kept between one hook and the next.

use std::path::PathBuf;

use rusqlite::{Connection, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use signet_harness::Role;

use crate::caller::Caller;
use crate::error::StoreError;
use crate::ids::ProjectId;
use crate::runs::JOB_TICKET;
use crate::sql::{self, Json, StoredRole};
use crate::store::Store;

/// An older session that is resumed is simply briefed anew.
const SESSIONS_KEPT: i64 = 1_000;

/// Where a session runs, as its hooks reported it.
pub struct Origin {
    pub session: String,
    pub cwd: PathBuf,
    pub agent: Option<String>,
}

pub fn origin(store: &Store, harness: &str, session: &str) -> Result<Option<Origin>, StoreError> {
    latest(store, "harness = ? AND session = ?", params![harness, session])
}

/// The project and the folder in which the caller's session was first seen.
pub fn start(store: &Store, caller: &Caller) -> Result<Option<(ProjectId, PathBuf)>, StoreError> {
    let Some(database) = store.existing()? else { return Ok(None) };
    let sql = "SELECT project, cwd FROM live_sessions WHERE harness = ? AND session = ? AND role != 'guest'
               ORDER BY id LIMIT 1";
    sql::row(&database.db, sql, params![caller.harness, caller.session], |row| {
        Ok((row.get(0)?, row.get::<_, String>(1)?.into()))
    })
}

/// The session that was last briefed for the same harness, project, agent and role, and was no heartbeat's.
pub fn last_like(store: &Store, caller: &Caller) -> Result<Option<Origin>, StoreError> {
    let values = params![caller.harness, caller.project.id, caller.agent, caller.role.name(), JOB_TICKET];
    let condition = "harness = ? AND project = ? AND agent IS ? AND role = ?
                     AND session NOT IN (SELECT session FROM runs WHERE instr(ticket, ?) = 1 AND session NOT NULL)";
    latest(store, condition, values)
}

pub fn has_had_guests(store: &Store, caller: &Caller) -> Result<bool, StoreError> {
    let values = params![caller.harness, caller.session, Role::Guest.name()];
    Ok(latest(store, "harness = ? AND session = ? AND role = ?", values)?.is_some())
}

/// The briefing that the session was given, which it keeps until it is cleared or compacted.
pub fn frozen_briefing(store: &Store, caller: &Caller) -> Result<Option<String>, StoreError> {
    let Some(database) = store.existing()? else { return Ok(None) };
    let sql = "SELECT text FROM live_sessions JOIN frozen_briefings USING (id)
               WHERE harness = ? AND session = ? AND role = ?";
    sql::row(&database.db, sql, params![caller.harness, caller.session, caller.role.name()], |row| row.get(0))
}

/// Keeps the session's briefing, and updates its state along with it.
pub fn freeze_briefing<S: State>(
    store: &Store,
    caller: &Caller,
    briefing: &str,
    update: impl FnOnce(&mut S),
) -> Result<(), StoreError> {
    in_session(store, caller, |db| {
        let mut state = read(db, caller)?;
        update(&mut state);
        let id = write(db, caller, &state)?;
        db.execute(
            "INSERT OR REPLACE INTO frozen_briefings (id, text) VALUES (?, ?)",
            params![id, briefing],
        )?;
        Ok(())
    })
}

/// Whatever the hooks want to know of a session from one event to the next.
pub trait State: Default + Serialize + DeserializeOwned {
    /// The model has lost what it was sent before.
    fn compacted(&mut self);
}

pub fn state<S: State>(store: &Store, caller: &Caller) -> Result<S, StoreError> {
    store.existing()?.map_or(Ok(S::default()), |database| read(&database.db, caller))
}

pub fn save_state(store: &Store, caller: &Caller, state: &impl State) -> Result<(), StoreError> {
    in_session(store, caller, |db| write(db, caller, state).map(drop))
}

/// A compaction empties the context for every role that shares the session.
pub fn note_compaction<S: State>(store: &Store, caller: &Caller) -> Result<(), StoreError> {
    in_session(store, caller, |db| {
        let sql = "SELECT role FROM live_sessions WHERE harness = ? AND session = ?";
        for StoredRole(role) in sql::rows(db, sql, params![caller.harness, caller.session], |row| row.get(0))?
        {
            let caller = Caller { role, ..caller.clone() };
            let mut state: S = read(db, &caller)?;
            state.compacted();
            let id = write(db, &caller, &state)?;
            db.execute("DELETE FROM frozen_briefings WHERE id = ?", [id])?;
        }
        Ok(())
    })
}

/// Drops the frozen briefings that hold text which is being erased. Their sessions are briefed anew.
pub(crate) fn drop_briefings_holding(db: &Connection, text: &str) -> Result<(), StoreError> {
    sql::run(db, "DELETE FROM frozen_briefings WHERE instr(text, ?)", [text]).map(drop)
}

fn latest(
    store: &Store,
    condition: &str,
    values: impl rusqlite::Params,
) -> Result<Option<Origin>, StoreError> {
    let Some(database) = store.existing()? else { return Ok(None) };
    let sql =
        format!("SELECT session, cwd, agent FROM live_sessions WHERE {condition} ORDER BY id DESC LIMIT 1");
    sql::row(&database.db, &sql, values, |row| {
        Ok(Origin { session: row.get(0)?, cwd: row.get::<_, String>(1)?.into(), agent: row.get(2)? })
    })
}

fn in_session(
    store: &Store,
    caller: &Caller,
    work: impl FnOnce(&Connection) -> Result<(), StoreError>,
) -> Result<(), StoreError> {
    if caller.session.is_none() {
        return Ok(());
    }
    store.open()?.write(|transaction| work(transaction))
}

fn read<S: State>(db: &Connection, caller: &Caller) -> Result<S, StoreError> {
    let sql = "SELECT state FROM live_sessions WHERE harness = ? AND session = ? AND role = ?";
    let json: Option<String> =
        sql::row(db, sql, params![caller.harness, caller.session, caller.role.name()], |row| row.get(0))?;
    Ok(json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
}

/// Returns the row's id.
fn write(db: &Connection, caller: &Caller, state: &impl State) -> Result<i64, StoreError> {
    let Caller { harness, session, role, project, cwd, agent, .. } = caller;
    let id: i64 = db.query_row(
        "INSERT INTO live_sessions (harness, session, role, project, cwd, agent, state) VALUES (?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET state = excluded.state RETURNING id",
        params![harness, session, role.name(), project.id, cwd.to_string_lossy(), agent, Json(state)],
        |row| row.get(0),
    )?;
    // In batches, so that few hooks pay for it.
    if id % 100 == 0 {
        // A guest's row shows that the session's summaries may not be kept, however long it lives.
        db.execute("DELETE FROM live_sessions WHERE id <= ? AND role != 'guest'", [id - SESSIONS_KEPT])?;
        db.execute("DELETE FROM frozen_briefings WHERE id <= ?", [id - SESSIONS_KEPT])?;
    }
    Ok(id)
}
