//! What each recent session has been given, kept between one hook and the next.

use std::path::PathBuf;

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use crate::prompt::Seen;
use crate::store::{self, Store, StoreError};
use crate::{Caller, Role, Signet};

/// An older session that is resumed is simply briefed anew.
const SESSIONS_KEPT: i64 = 1_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct State {
    pub context: Seen,
    /// The ids of the memories in the briefing.
    pub briefed: Vec<String>,
    /// The ids of the memories sent beside prompts that are still in the history.
    pub recalled: Vec<String>,
    /// Some harnesses name the model at the start only.
    pub model: Option<String>,
}

impl State {
    pub fn compacted(&mut self) {
        self.context.compacted();
        self.recalled.clear();
    }
}

/// Where a session runs, as its hooks reported it.
pub(crate) struct Origin {
    pub session: String,
    pub cwd: PathBuf,
    pub agent: Option<String>,
}

pub(crate) fn origin(store: &Store, harness: &str, session: &str) -> Result<Option<Origin>, StoreError> {
    latest(store, "harness = ? AND session = ?", params![harness, session])
}

/// The session that was last briefed for the same harness, project, agent and role.
pub(crate) fn last_like(store: &Store, caller: &Caller) -> Result<Option<Origin>, StoreError> {
    let values = params![caller.harness, caller.project.key(), caller.agent, caller.role];
    latest(store, "harness = ? AND project = ? AND agent IS ? AND role = ?", values)
}

pub(super) fn has_had_guests(store: &Store, caller: &Caller) -> Result<bool, StoreError> {
    let values = params![caller.harness, caller.session, Role::Guest];
    Ok(latest(store, "harness = ? AND session = ? AND role = ?", values)?.is_some())
}

fn latest(
    store: &Store,
    condition: &str,
    values: impl rusqlite::Params,
) -> Result<Option<Origin>, StoreError> {
    let sql =
        format!("SELECT session, cwd, agent FROM live_sessions WHERE {condition} ORDER BY id DESC LIMIT 1");
    store::row(&store.db, &sql, values, |row| {
        Ok(Origin { session: row.get(0)?, cwd: row.get::<_, String>(1)?.into(), agent: row.get(2)? })
    })
}

pub(super) fn frozen(signet: &Signet, caller: &Caller) -> Result<Option<String>, StoreError> {
    let Some(store) = signet.existing_store()? else { return Ok(None) };
    let sql = "SELECT text FROM live_sessions JOIN frozen_briefings USING (id)
               WHERE harness = ? AND session = ? AND role = ?";
    store::row(&store.db, sql, params![caller.harness, caller.session, caller.role], |row| row.get(0))
}

pub(super) fn freeze(
    signet: &Signet,
    caller: &Caller,
    briefing: &str,
    update: impl FnOnce(&mut State),
) -> Result<(), StoreError> {
    in_session(signet, caller, |db| {
        let mut state = read(db, caller)?;
        update(&mut state);
        let id = write(db, caller, &state)?;
        db.execute("INSERT OR REPLACE INTO frozen_briefings VALUES (?, ?)", params![id, briefing])?;
        Ok(())
    })
}

pub(super) fn state(signet: &Signet, caller: &Caller) -> Result<State, StoreError> {
    signet.existing_store()?.map_or(Ok(State::default()), |store| read(&store.db, caller))
}

pub(super) fn save(signet: &Signet, caller: &Caller, state: &State) -> Result<(), StoreError> {
    in_session(signet, caller, |db| write(db, caller, state).map(drop))
}

/// A compaction empties the context for every role that shares the session.
pub(super) fn note_compaction(signet: &Signet, caller: &Caller) -> Result<(), StoreError> {
    in_session(signet, caller, |db| {
        let sql = "SELECT id, role FROM live_sessions WHERE harness = ? AND session = ?";
        let id_and_role = |row: &rusqlite::Row| <(i64, Role)>::try_from(row);
        for (id, role) in store::rows(db, sql, params![caller.harness, caller.session], id_and_role)? {
            let caller = Caller { role, ..caller.clone() };
            let mut state = read(db, &caller)?;
            state.compacted();
            write(db, &caller, &state)?;
            db.execute("DELETE FROM frozen_briefings WHERE id = ?", [id])?;
        }
        Ok(())
    })
}

/// Drops the frozen briefings that hold text which is being erased. Their sessions are briefed anew.
pub(crate) fn thaw_holding(db: &Connection, text: &str) -> Result<(), StoreError> {
    Ok(db.execute("DELETE FROM frozen_briefings WHERE instr(text, ?)", [text]).map(drop)?)
}

fn in_session(
    signet: &Signet,
    caller: &Caller,
    work: impl FnOnce(&Connection) -> Result<(), StoreError>,
) -> Result<(), StoreError> {
    if caller.session.is_none() {
        return Ok(());
    }
    signet.store()?.write(|transaction| work(transaction))
}

fn read(db: &Connection, caller: &Caller) -> Result<State, StoreError> {
    let sql = "SELECT state FROM live_sessions WHERE harness = ? AND session = ? AND role = ?";
    let json: Option<String> =
        store::row(db, sql, params![caller.harness, caller.session, caller.role], |row| row.get(0))?;
    Ok(json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
}

fn write(db: &Connection, caller: &Caller, state: &State) -> Result<i64, StoreError> {
    let state = serde_json::to_string(state).map_err(std::io::Error::from)?;
    let Caller { harness, session, role, project, cwd, agent, .. } = caller;
    let id: i64 = db.query_row(
        "INSERT INTO live_sessions (harness, session, role, project, cwd, agent, state) VALUES (?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET state = excluded.state RETURNING id",
        params![harness, session, role, project.key(), cwd.to_string_lossy(), agent, state],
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
