//! Moving a session to another project.

use rusqlite::{Connection, params};

use super::log::{self, Log};
use super::progress::Written;
use super::{Session, markdown, read};
use crate::error::StoreError;
use crate::ids::{DocId, ProjectId, SessionId};
use crate::index::{self, Corpus};
use crate::project::Project;
use crate::shelf;
use crate::sql::{self, Time};
use crate::store::Store;

pub(crate) fn ids_in(db: &Connection, project: &ProjectId) -> Result<Vec<SessionId>, StoreError> {
    Ok(read::such_that(db, "project = ? ORDER BY doc", [project])?
        .into_iter()
        .map(|session| session.id)
        .collect())
}

/// Its turns keep their numbers, and its files are written anew. Gives the session as it was, whose files stay.
pub(crate) fn move_to(
    store: &Store,
    db: &Connection,
    id: &SessionId,
    project: &Project,
) -> Result<Option<Session>, StoreError> {
    let Some(old) = read::by_id(db, id)? else { return Ok(None) };
    let turns = read::turns_from(db, &old, 0, u32::MAX)?;
    let mut log = Log::open(db, &old)?;
    let mut progress = log.progress.clone();
    log.remove(&turns)?;

    let docs = shelf::find(db, Some(project), None)?.docs();
    let doc = shelf::next_doc(db, "sessions", docs, DocId::SESSION_SPAN)?;
    let mut documents = Vec::new();
    for turn in turns {
        let sql = "INSERT INTO turns (doc, kind, at, text) VALUES (?, ?, ?, ?)";
        sql::run(db, sql, params![doc.plus(turn.number), turn.kind, Time(turn.at), turn.text])?;
        documents.extend(log::document(doc, &turn));
    }
    index::add(db, Corpus::Turns, documents)?;

    progress.first_shelf.get_or_insert(old.doc.shelf().number());
    progress.written = Written::default();
    let moved = Session { doc, project: Some(project.clone()), ..old.clone() };
    progress.written = markdown::write(store, db, &moved, &progress)?;
    log::save(db, &moved, &progress)?;
    for relative in read::family(db, id)? {
        store.derived(markdown::write_summary(store, db, &relative))?;
    }
    Ok(Some(old))
}
