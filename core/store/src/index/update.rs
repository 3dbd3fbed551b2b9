//! Keeping the keyword index and the vectors in step with the rows that they describe.

use std::collections::BTreeMap;

use rusqlite::{Connection, params};

use super::corpus::Corpus;
use super::work::WorkTurns;
use super::{models, terms, vectors};
use crate::error::StoreError;
use crate::ids::{DocId, ShelfId};
use crate::sql;

/// A row's `doc`, and the text that it is found by.
pub(crate) type Document = (DocId, String);

/// Makes rows findable by keyword at once, and queues all but work for their vectors. Call it with many:
/// FTS5 writes a segment whenever the numbers fall or another statement comes between.
pub(crate) fn add(db: &Connection, corpus: Corpus, mut documents: Vec<Document>) -> Result<(), StoreError> {
    documents.sort_unstable();
    let work = match corpus {
        Corpus::Memories => WorkTurns::default(),
        Corpus::Turns => WorkTurns::note(db, &numbers(&documents))?,
    };
    for label in models::labels(db, corpus)? {
        for (doc, _) in documents.iter().filter(|(doc, _)| !work.holds(*doc)) {
            sql::run(db, "INSERT INTO unembedded (corpus, doc) VALUES (?, ?)", params![label, doc])?;
        }
    }
    let sql = format!("INSERT INTO {}_terms (rowid, terms) VALUES (?, ?)", corpus.name());
    post(db, corpus, &sql, &documents, 1)
}

/// Each document must be as it was when it was added.
pub(crate) fn remove(
    db: &Connection,
    corpus: Corpus,
    mut documents: Vec<Document>,
) -> Result<(), StoreError> {
    documents.sort_unstable();
    if corpus == Corpus::Turns {
        WorkTurns::forget(db, &numbers(&documents))?;
    }
    for label in models::labels(db, corpus)? {
        for (doc, _) in &documents {
            sql::run(db, "DELETE FROM unembedded WHERE corpus = ? AND doc = ?", params![label, doc])?;
            vectors::set(db, &label, *doc, None)?;
        }
    }
    let sql =
        format!("INSERT INTO {0}_terms ({0}_terms, rowid, terms) VALUES ('delete', ?, ?)", corpus.name());
    post(db, corpus, &sql, &documents, -1)
}

/// Merges the index into one segment, after which each term is one look-up.
pub(crate) fn compact(db: &Connection, corpus: Corpus) -> Result<(), StoreError> {
    Ok(db.execute_batch(&format!("INSERT INTO {0}_terms ({0}_terms) VALUES ('optimize')", corpus.name()))?)
}

fn numbers(documents: &[Document]) -> Vec<DocId> {
    documents.iter().map(|(doc, _)| *doc).collect()
}

fn post(
    db: &Connection,
    corpus: Corpus,
    sql: &str,
    documents: &[Document],
    each: i64,
) -> Result<(), StoreError> {
    let mut changes = BTreeMap::<ShelfId, i64>::new();
    for (doc, text) in documents {
        sql::run(db, sql, params![doc, terms::of_document(text).join(" ")])?;
        *changes.entry(doc.shelf()).or_default() += each;
    }
    let sql = format!("UPDATE shelves SET {0} = {0} + ?2 WHERE id = ?1", corpus.name());
    changes.into_iter().try_for_each(|change| sql::run(db, &sql, change).map(drop))
}
