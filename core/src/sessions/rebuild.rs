//! Making sessions whole again in a salvaged store, from their turns and their Markdown files.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use rusqlite::{Connection, params};

use super::log::{self, DIGEST_WIDTH, Log, Progress};
use super::{SPAN, Session, TurnKind, id_of, markdown, read};
use crate::recall::index::{self, Corpus};
use crate::secrets::Redactor;
use crate::store::{self, StoreError, Time, shelf};
use crate::{Signet, text};

/// Gives a row to each session that has lost its own, and indexes every turn. `ids` are sessions' ids by
/// their `doc`, as far as they are known. Returns how many turns came from transcript files.
pub(crate) fn sessions(
    signet: &Signet,
    db: &Connection,
    ids: &BTreeMap<i64, String>,
) -> Result<u32, StoreError> {
    db.execute("DELETE FROM sessions WHERE NOT json_valid(progress)", [])?;
    db.execute("DELETE FROM turns WHERE kind NOT IN ('user', 'assistant', 'compaction', 'summary')", [])?;
    let sql = format!("SELECT doc - doc % {SPAN} FROM turns UNION SELECT doc FROM sessions");
    let (redactor, mut from_files) = (Redactor::for_storage(signet), 0);
    for doc in store::rows(db, &sql, [], |row| row.get::<_, i64>(0))? {
        let mut session = match read::at(db, doc)? {
            Some(session) => session,
            None => from_what_is_left(signet, db, doc, ids.get(&doc))?,
        };
        let mut turns = read::turns_from(db, &session, 0, u32::MAX)?;
        let progress = Progress::of(db, &session.id)?;
        let numbers: BTreeSet<_> = turns.iter().map(|turn| turn.number).collect();
        for mut turn in markdown::read_turns(signet, &session).unwrap_or_default() {
            // The file is written before its transaction ends, so it may be ahead of the store.
            let was_stored = turn.number <= progress.last_stored() || numbers.last() > Some(&turn.number);
            if was_stored && !numbers.contains(&turn.number) {
                turn.text = redactor.text(&turn.text);
                let sql = "INSERT OR IGNORE INTO turns (doc, kind, at, text) VALUES (?, ?, ?, ?)";
                store::run(
                    db,
                    sql,
                    params![doc + i64::from(turn.number), turn.kind, Time(turn.at), turn.text],
                )?;
                turns.push(turn);
                from_files += 1;
            }
        }
        session.turns = turns.iter().filter(|turn| turn.kind.is_speech()).count() as u32;
        log::save(db, &session, &progress)?;
        let documents = turns
            .iter()
            .map(|turn| (doc + i64::from(turn.number), log::searchable_text(turn.at, &turn.text)));
        index::add(db, Corpus::Turns, documents.collect())?;
    }
    Ok(from_files)
}

/// Writes the files of the sessions that have none, as after a restore on another machine.
pub(crate) fn missing_files(signet: &Signet) -> Result<(), StoreError> {
    let store = signet.store()?;
    for session in read::such_that(&store.db, "TRUE", [])? {
        if !markdown::has_files(signet, &session) {
            store.write(|db| Log::open(db, &session)?.close(signet))?;
        }
    }
    Ok(())
}

fn from_what_is_left(
    signet: &Signet,
    db: &Connection,
    doc: i64,
    id: Option<&String>,
) -> Result<Session, StoreError> {
    let id = id.cloned().unwrap_or_else(|| id_of("", &doc.to_string()));
    let sql = "SELECT project FROM shelves WHERE id = ? AND project != ''";
    let mut session = Session {
        doc,
        harness: "unknown".into(),
        key: id.clone(),
        id,
        project: store::row(db, sql, [shelf::of_doc(doc)], |row| row.get(0))?,
        agent: None,
        started: Timestamp::UNIX_EPOCH,
        ended: Timestamp::UNIX_EPOCH,
        turns: 0,
        asked: String::new(),
        outcome: String::new(),
    };
    if let Ok(Some(origin)) = markdown::read_origin(signet, &session) {
        (session.harness, session.key) = origin;
    }
    let turns = read::turns_from(db, &session, 0, u32::MAX)?;
    let start_of = |turn: &super::Turn| text::one_line(&turn.text, DIGEST_WIDTH / 2);
    session.started = turns.first().map(|turn| turn.at).unwrap_or_default();
    session.ended = turns.iter().map(|turn| turn.at).max().unwrap_or_default();
    session.asked = turns.iter().find(|turn| turn.kind == TurnKind::User).map(start_of).unwrap_or_default();
    session.outcome =
        turns.iter().rfind(|turn| turn.kind == TurnKind::Assistant).map(start_of).unwrap_or_default();
    Ok(session)
}
