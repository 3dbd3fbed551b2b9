//! Reading sessions and their turns.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use jiff::Timestamp;
use rusqlite::types::Value;
use rusqlite::{Connection, Row, params, params_from_iter};

use super::recap::is_filler;
use super::record::DIGEST_WIDTH;
use super::{Session, SessionError, Turn, TurnKind};
use crate::checkouts;
use crate::database::Database;
use crate::error::StoreError;
use crate::ids::{DocId, SessionId};
use crate::memory::Filter;
use crate::project::Project;
use crate::shelf::{Shelves, View};
use crate::sql::{self, Json, Page, Time};
use crate::store::Store;

const SELECT: &str =
    "SELECT doc, sessions.id, harness, key, project, agent, started, ended, turns, asked, outcome, folder,
    iif(json_valid(progress), progress ->> 'title', NULL), iif(json_valid(progress), progress -> 'recap', NULL)
    FROM sessions JOIN placed_shelves ON placed_shelves.id = shelf";
const SELECT_TURNS: &str = "SELECT doc, kind, at, text FROM turns";

fn session(row: &Row) -> rusqlite::Result<Session> {
    Ok(Session {
        doc: row.get(0)?,
        id: row.get(1)?,
        harness: row.get(2)?,
        key: row.get(3)?,
        title: row.get(12)?,
        project: checkouts::project_in(row, 4, 11)?,
        agent: row.get(5)?,
        started: row.get::<_, Time>(6)?.0,
        ended: row.get::<_, Time>(7)?.0,
        turns: row.get(8)?,
        asked: row.get(9)?,
        outcome: row.get(10)?,
        recap: row.get::<_, Option<Json<_>>>(13)?.map(|json| json.0).unwrap_or_default(),
    })
}

fn turn(row: &Row) -> rusqlite::Result<Turn> {
    let number = row.get::<_, DocId>(0)?.turn_number();
    Ok(Turn { number, kind: row.get(1)?, at: row.get::<_, Time>(2)?.0, text: row.get(3)? })
}

/// The sessions that meet an SQL condition.
pub(super) fn such_that(
    db: &Connection,
    condition: &str,
    values: impl rusqlite::Params,
) -> Result<Vec<Session>, StoreError> {
    sql::rows(db, &format!("{SELECT} WHERE {condition}"), values, session)
}

pub(super) fn by_id(db: &Connection, id: &SessionId) -> Result<Option<Session>, StoreError> {
    Ok(such_that(db, "sessions.id = ?", [id])?.pop())
}

pub(crate) fn at(db: &Connection, doc: DocId) -> Result<Option<Session>, StoreError> {
    Ok(such_that(db, "doc = ?", [doc])?.pop())
}

/// A session that `view` holds, by Signet's id or the harness's.
pub fn get(store: &Store, view: &View, id: &str) -> Result<Session, SessionError> {
    let missing = || SessionError::NotFound(id.into());
    let db = &store.existing()?.ok_or_else(missing)?.db;
    let found = match by_id(db, &id.trim().into())? {
        Some(session) => vec![session],
        None => such_that(db, "key = ?", [id.trim()])?,
    };
    let shelves = view.shelves(db)?.for_sessions();
    found.into_iter().find(|session| shelves.hold(session.doc)).ok_or_else(missing)
}

#[derive(Debug, Default)]
pub struct Listing {
    pub sessions: Vec<Session>,
    /// On all pages.
    pub total: u32,
}

/// The most recently active first. Of `filter`, the origin, the times and the words apply.
pub fn list(store: &Store, view: &View, filter: &Filter, page: Page) -> Result<Listing, StoreError> {
    store.read(|db| {
        let (since, until) = (filter.since.unwrap_or(Timestamp::MIN), filter.until.unwrap_or(Timestamp::MAX));
        let mut condition = format!(
            "shelf IN ({}) AND ended >= ?1 AND started <= ?2 AND (?3 IS NULL OR harness = ?3 COLLATE NOCASE)",
            view.shelves(db)?.for_sessions().sql()
        );
        let mut values: Vec<Value> =
            vec![since.as_millisecond().into(), until.as_millisecond().into(), filter.who.clone().into()];
        for word in &filter.words {
            condition += " AND instr(lower(concat(asked, ' ', iif(json_valid(progress), progress ->> 'title', ''))), lower(?))";
            values.push(word.clone().into());
        }
        let count = format!("SELECT count(*) FROM sessions WHERE {condition}");
        let total = db.query_row(&count, params_from_iter(&values), |row| row.get(0))?;
        // Only the page's own rows have their JSON read.
        let Page { offset, limit } = page;
        let order = "ORDER BY ended DESC, doc DESC";
        let on_page = format!("doc IN (SELECT doc FROM sessions WHERE {condition} {order} LIMIT {limit} OFFSET {offset})");
        Ok(Listing { sessions: such_that(db, &format!("{on_page} {order}"), params_from_iter(&values))?, total })
    })
}

/// Whether another session started it for a task.
pub fn is_subagent(store: &Store, id: &SessionId) -> Result<bool, StoreError> {
    let sql = "SELECT 1 FROM lineage WHERE child = ? AND relation = 'subagent'";
    store.read(|db| Ok(sql::row(db, sql, [id], |_| Ok(()))?.is_some()))
}

/// The user's own most recently active sessions in the project, without those in which nothing was asked.
pub fn latest(store: &Store, project: &Project, limit: u32) -> Result<Vec<Session>, StoreError> {
    // One with no turns has expired, or came as a summary.
    let is_not_empty = "asked != '' OR (sessions.turns = 0 AND outcome != '')
        OR EXISTS (SELECT 1 FROM lineage WHERE child = sessions.id AND relation = 'continuation')";
    users_own(store, project, is_not_empty, limit)
}

/// No subagent's and no job's. Those dated in the future come last, or a wrong clock would have them lead for years.
fn users_own(
    store: &Store,
    project: &Project,
    condition: &str,
    limit: u32,
) -> Result<Vec<Session>, StoreError> {
    let Some(Database { db, .. }) = store.existing()? else { return Ok(Vec::new()) };
    let condition = &format!(
        "project = ? AND owner = '' AND ended BETWEEN ? AND ? AND ({condition})
         AND NOT EXISTS (SELECT 1 FROM lineage WHERE child = sessions.id AND relation = 'subagent')
         AND NOT iif(json_valid(progress), progress ->> '$.recap.background' IS TRUE, FALSE)
         ORDER BY ended DESC, doc DESC LIMIT ?"
    );
    let (key, last) = (&project.id, store.clock.latest_plausible().as_millisecond());
    let mut sessions = such_that(db, condition, params![key, i64::MIN, last, limit])?;
    if let room @ 1.. = limit - sessions.len() as u32 {
        sessions.extend(such_that(db, condition, params![key, last + 1, i64::MAX, room])?);
    }
    Ok(sessions)
}

/// The numbers of the turns of each session that `filter` could admit a turn of, in order, and how many
/// turns those sessions hold.
pub(crate) fn active(
    db: &Connection,
    shelves: &Shelves,
    filter: &Filter,
) -> Result<(Vec<RangeInclusive<DocId>>, u32), StoreError> {
    let sql = format!(
        "SELECT doc, turns FROM sessions WHERE shelf IN ({}) AND ended >= ? AND started <= ?
         AND (?3 IS NULL OR harness = ?3 COLLATE NOCASE) ORDER BY doc",
        shelves.sql()
    );
    let (since, until) = (filter.since.unwrap_or(Timestamp::MIN), filter.until.unwrap_or(Timestamp::MAX));
    let values = params![Time(since), Time(until), filter.who];
    let found = sql::rows(db, &sql, values, |row| <(DocId, u32)>::try_from(row))?;
    let turns = found.iter().map(|(_, turns)| (*turns).max(1)).sum();
    Ok((found.into_iter().map(|(doc, _)| doc.turns()).collect(), turns))
}

/// The first `limit` of the turns that expire, which are all but the summaries.
pub(super) fn first_to_expire(
    db: &Connection,
    session: &Session,
    limit: u32,
) -> Result<Vec<Turn>, StoreError> {
    let sql = format!(
        "{SELECT_TURNS} WHERE doc BETWEEN ? AND ? AND kind NOT IN ('compaction', 'summary') ORDER BY doc LIMIT ?"
    );
    sql::rows(db, &sql, params![session.doc, session.last_doc(), limit], turn)
}

/// A stretch of a session's turns in order. `page.offset` is the number of the turn before the first.
pub fn turns(store: &Store, session: &Session, page: Page) -> Result<Vec<Turn>, StoreError> {
    turns_from(&store.open()?.db, session, page.offset.saturating_add(1), page.limit)
}

/// Up to `turns` of the latest things said in the project's last `sessions`, in any harness, newest first.
pub fn recent_turns(
    store: &Store,
    project: &Project,
    sessions: u32,
    turns: u32,
) -> Result<Vec<(SessionId, Turn)>, StoreError> {
    let Some(database) = store.existing()? else { return Ok(Vec::new()) };
    let mut recent = Vec::new();
    for session in users_own(store, project, "TRUE", sessions)? {
        let said = last_of_kinds(
            &database.db,
            &session,
            &[TurnKind::User, TurnKind::Assistant, TurnKind::Compaction],
            turns,
        )?;
        recent.extend(said.into_iter().map(|turn| (session.id.clone(), turn)));
    }
    let plausible = store.clock.latest_plausible();
    recent.sort_by_key(|(_, turn)| Reverse((turn.at <= plausible, turn.at)));
    recent.truncate(turns as usize);
    Ok(recent)
}

/// Newest first.
pub(super) fn last_of_kinds(
    db: &Connection,
    session: &Session,
    kinds: &[TurnKind],
    limit: u32,
) -> Result<Vec<Turn>, StoreError> {
    let kinds: Vec<_> = kinds.iter().map(|kind| format!("'{}'", kind.name())).collect();
    let sql = format!(
        "{SELECT_TURNS} WHERE doc BETWEEN ? AND ? AND kind IN ({}) ORDER BY doc DESC LIMIT ?",
        kinds.join(", ")
    );
    sql::rows(db, &sql, params![session.doc, session.last_doc(), limit], turn)
}

pub(super) fn turn_numbered(
    db: &Connection,
    session: &Session,
    number: u32,
) -> Result<Option<Turn>, StoreError> {
    sql::row(db, &format!("{SELECT_TURNS} WHERE doc = ?"), [session.doc.plus(number)], turn)
}

/// The last thing that the user said before a turn, unless that only told the agent to go on.
pub(super) fn request_before(
    db: &Connection,
    session: &Session,
    number: u32,
) -> Result<Option<Turn>, StoreError> {
    const MOST_NUDGES: u32 = 5;
    let sql = format!("{SELECT_TURNS} WHERE doc BETWEEN ? AND ? AND kind = 'user' ORDER BY doc DESC LIMIT ?");
    let said = sql::rows(db, &sql, params![session.doc, session.doc.plus(number), MOST_NUDGES], turn)?;
    Ok(said.iter().find(|turn| !is_filler(&turn.text)).or(said.first()).cloned())
}

pub(super) fn turns_from(
    db: &Connection,
    session: &Session,
    first: u32,
    limit: u32,
) -> Result<Vec<Turn>, StoreError> {
    let sql = format!("{SELECT_TURNS} WHERE doc BETWEEN ? AND ? ORDER BY doc LIMIT ?");
    sql::rows(db, &sql, params![session.doc.plus(first), session.last_doc(), limit], turn)
}

/// Newest first.
pub(super) fn last_turns(db: &Connection, session: &Session, limit: u32) -> Result<Vec<Turn>, StoreError> {
    let sql = format!("{SELECT_TURNS} WHERE doc BETWEEN ? AND ? ORDER BY doc DESC LIMIT ?");
    sql::rows(db, &sql, params![session.doc, session.last_doc(), limit], turn)
}

/// The last `limit` compactions and summaries up to turn `through`, in order.
pub(super) fn summaries(
    db: &Connection,
    session: &Session,
    through: u32,
    limit: u32,
) -> Result<Vec<Turn>, StoreError> {
    let sql = format!(
        "{SELECT_TURNS} INDEXED BY summaries WHERE kind IN ('compaction', 'summary') AND doc BETWEEN ? AND ?
         ORDER BY doc DESC LIMIT ?"
    );
    let last = session.last_doc().min(session.doc.plus(through));
    Ok(sql::rows(db, &sql, params![session.doc, last, limit], turn)?.into_iter().rev().collect())
}

pub(crate) fn turn_at(db: &Connection, doc: DocId) -> Result<Option<(Session, Turn)>, StoreError> {
    let Some(turn) = sql::row(db, &format!("{SELECT_TURNS} WHERE doc = ?"), [doc], turn)? else {
        return Ok(None);
    };
    Ok(at(db, doc.session())?.map(|session| (session, turn)))
}

/// The turns that the index does not know, in all sessions.
pub(crate) fn withdrawn_turns(db: &Connection) -> Result<Vec<DocId>, StoreError> {
    sql::rows(db, "SELECT doc FROM turns WHERE kind = 'withdrawn'", [], |row| row.get(0))
}

/// The summary that the session came with, else its digest.
pub(super) fn summary(db: &Connection, session: &Session) -> Result<String, StoreError> {
    let given = summaries(db, session, u32::MAX, 1)?.pop().filter(|turn| turn.kind == TurnKind::Summary);
    Ok(given.map_or_else(|| session.digest(DIGEST_WIDTH), |turn| turn.text))
}

/// The sessions that this one came from, and how.
pub(super) fn parents(db: &Connection, id: &SessionId) -> Result<Vec<(Session, String)>, StoreError> {
    relatives(db, "SELECT parent, relation FROM lineage WHERE child = ? LIMIT 25", id)
}

pub(super) fn children(db: &Connection, id: &SessionId) -> Result<Vec<(Session, String)>, StoreError> {
    relatives(db, "SELECT child, relation FROM lineage WHERE parent = ? LIMIT 25", id)
}

/// The sessions whose summary files link to this one's.
pub(super) fn family(db: &Connection, id: &SessionId) -> Result<Vec<Session>, StoreError> {
    Ok(parents(db, id)?.into_iter().chain(children(db, id)?).map(|(session, _)| session).collect())
}

fn relatives(db: &Connection, sql: &str, id: &SessionId) -> Result<Vec<(Session, String)>, StoreError> {
    let mut relatives = Vec::new();
    for (id, relation) in sql::rows(db, sql, [id], |row| <(SessionId, String)>::try_from(row))? {
        relatives.extend(by_id(db, &id)?.map(|session| (session, relation)));
    }
    relatives.sort_by_key(|(session, _)| session.started);
    Ok(relatives)
}
