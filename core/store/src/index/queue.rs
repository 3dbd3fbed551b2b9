//! The rows that wait for their vectors. Storing only queues a row, so it never waits for the model.

use rusqlite::params;
use serde::Serialize;

use super::corpus::Corpus;
use super::vectors::{self, Vector};
use crate::database::locks;
use crate::error::StoreError;
use crate::ids::DocId;
use crate::sql;
use crate::store::Store;

/// Rows taken from the queue at a time, and saved together.
const ROUND: u32 = 64;

/// How much of the store has its vectors.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Coverage {
    pub memories: u32,
    pub turns: u32,
    /// Memories and turns that the model has yet to embed.
    pub unembedded: u32,
}

pub struct Queued {
    pub text: String,
    corpus: Corpus,
    doc: DocId,
    /// It is never used twice, so a vector of text that has changed meanwhile is not kept.
    ticket: i64,
}

pub fn coverage(store: &Store, model: &str) -> Result<Coverage, StoreError> {
    store.read(|db| {
        let sql = "SELECT coalesce(sum(memories), 0), coalesce(sum(turns), 0), (SELECT count(*) FROM unembedded) FROM shelves";
        let (memories, turns, queued) = db.query_row(sql, [], |row| row.try_into())?;
        let is_current = vectors::model(db)?.as_deref() == Some(model);
        Ok(Coverage { memories, turns, unembedded: if is_current { queued } else { memories + turns } })
    })
}

/// Vectors of two models cannot be compared, so a new model starts over.
pub fn adopt(store: &Store, model: &str) -> Result<(), StoreError> {
    store.open()?.write(|db| {
        if vectors::model(db)?.as_deref() != Some(model) {
            db.execute_batch(
                "DELETE FROM vectors;
                 DELETE FROM vector_model;
                 INSERT OR IGNORE INTO unembedded (corpus, doc) SELECT 'memories', doc FROM memories WHERE forgotten IS NULL;
                 INSERT OR IGNORE INTO unembedded (corpus, doc) SELECT 'turns', doc FROM turns WHERE kind != 'withdrawn'",
            )?;
            db.execute("INSERT INTO vector_model (name) VALUES (?)", [model])?;
        }
        Ok(())
    })
}

/// The next rows, memories first; none when all are done. Fails when another process waits to replace the store.
pub fn next_round(store: &Store) -> Result<Vec<Queued>, StoreError> {
    if locks::is_wanted(&store.layout) {
        return Err(StoreError::InUse);
    }
    for (corpus, text) in [(Corpus::Memories, "content"), (Corpus::Turns, "text")] {
        let sql = format!(
            "SELECT ticket, doc, {text} FROM unembedded CROSS JOIN {} USING (doc) WHERE corpus = ? ORDER BY doc DESC LIMIT ?",
            corpus.name()
        );
        let round = sql::rows(&store.open()?.db, &sql, params![corpus.name(), ROUND], |row| {
            Ok(Queued { ticket: row.get(0)?, doc: row.get(1)?, text: row.get(2)?, corpus })
        })?;
        if !round.is_empty() {
            return Ok(round);
        }
    }
    Ok(Vec::new())
}

/// `directions` are the rows' vectors, in the same order and of any length.
pub fn save(store: &Store, round: &[Queued], directions: &[Vec<f32>]) -> Result<(), StoreError> {
    store.open()?.write(|db| {
        for (queued, direction) in round.iter().zip(directions) {
            if sql::run(db, "DELETE FROM unembedded WHERE ticket = ?", [queued.ticket])? > 0 {
                vectors::set(db, queued.corpus, queued.doc, Some(&Vector::new(direction)))?;
            }
        }
        Ok(())
    })
}
