//! Making sessions whole again in a salvaged store, from their turns and their Markdown files.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use rusqlite::{Connection, params};

use super::log::{self, Log};
use super::progress::Progress;
use super::{Session, markdown, read};
use crate::error::StoreError;
use crate::ids::{DocId, SessionId};
use crate::index::{self, Corpus};
use crate::project::Project;
use crate::secrets::Redactor;
use crate::sql::{self, Time};
use crate::store::Store;

/// Gives a row to each session that has lost its own, and indexes every turn. `ids` are sessions' ids by
/// their `doc`, as far as they are known. Returns how many turns came from transcript files.
pub(crate) fn sessions(
    store: &Store,
    db: &Connection,
    ids: &BTreeMap<DocId, SessionId>,
) -> Result<u32, StoreError> {
    db.execute("DELETE FROM sessions WHERE NOT json_valid(progress)", [])?;
    db.execute(
        "DELETE FROM turns WHERE kind NOT IN ('user', 'assistant', 'compaction', 'summary', 'withdrawn', 'command', 'failed command', 'edit')",
        [],
    )?;
    let sql = format!("SELECT doc - doc % {} FROM turns UNION SELECT doc FROM sessions", DocId::SESSION_SPAN);
    let (redactor, mut from_files) = (Redactor::for_storage(&store.layout), 0);
    for doc in sql::rows(db, &sql, [], |row| row.get::<_, DocId>(0))? {
        let mut session = match read::at(db, doc)? {
            Some(session) => session,
            None => from_what_is_left(store, db, doc, ids.get(&doc))?,
        };
        let mut turns = read::turns_from(db, &session, 0, u32::MAX)?;
        let progress = Progress::of(db, &session.id)?;
        let numbers: BTreeSet<_> = turns.iter().map(|turn| turn.number).collect();
        for mut turn in markdown::read_turns(store, &session).unwrap_or_default() {
            // The file is written before its transaction ends, so it may be ahead of the store.
            let was_stored = turn.number <= progress.last_stored() || numbers.last() > Some(&turn.number);
            if was_stored && !numbers.contains(&turn.number) {
                turn.text = redactor.text(&turn.text);
                let sql = "INSERT OR IGNORE INTO turns (doc, kind, at, text) VALUES (?, ?, ?, ?)";
                sql::run(db, sql, params![doc.plus(turn.number), turn.kind, Time(turn.at), turn.text])?;
                turns.push(turn);
                from_files += 1;
            }
        }
        session.turns = turns.iter().filter(|turn| turn.kind.is_speech()).count() as u32;
        log::save(db, &session, &progress)?;
        let documents = turns.iter().filter_map(|turn| log::document(doc, turn));
        index::add(db, Corpus::Turns, documents.collect())?;
    }
    Ok(from_files)
}

/// Writes the files of the sessions that have none, as after a restore on another machine.
pub(crate) fn missing_files(store: &Store) -> Result<(), StoreError> {
    let database = store.open()?;
    for session in read::such_that(&database.db, "TRUE", [])? {
        if !markdown::has_files(store, &session) {
            database.write(|db| Log::open(db, &session)?.close(store))?;
        }
    }
    Ok(())
}

fn from_what_is_left(
    store: &Store,
    db: &Connection,
    doc: DocId,
    id: Option<&SessionId>,
) -> Result<Session, StoreError> {
    let id = id.cloned().unwrap_or_else(|| SessionId::of("", &doc.to_string()));
    let sql = "SELECT project FROM shelves WHERE id = ? AND project != ''";
    let project = sql::row(db, sql, [doc.shelf()], |row| row.get(0).map(Project::named))?;
    let unknown = Session::new(id.clone(), "unknown".into(), id.to_string(), Timestamp::UNIX_EPOCH);
    let mut session = Session { doc, project, ..unknown };
    if let Ok(Some(origin)) = markdown::read_origin(store, &session) {
        (session.harness, session.key) = origin;
    }
    let turns = read::turns_from(db, &session, 0, u32::MAX)?;
    session.started = turns.first().map(|turn| turn.at).unwrap_or_default();
    session.ended = turns.iter().map(|turn| turn.at).max().unwrap_or_default();
    session.asked = log::first_request(&turns);
    session.outcome = log::last_reply(&turns);
    Ok(session)
}
