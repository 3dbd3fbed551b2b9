//! The rows that wait for their vectors. Storing only queues a row, so it never waits for the model.

use rusqlite::{Connection, params};
use serde::Serialize;

use super::corpus::Corpus;
use super::models::{self, ModelNumber};
use super::vectors::{self, Vector};
use super::work::WorkTurns;
use crate::database::locks;
use crate::error::StoreError;
use crate::ids::{DocId, MemoryId, ShelfId};
use crate::shelf::View;
use crate::sql;
use crate::store::Store;

/// Rows taken from the queue at a time, and saved together.
const ROUND: usize = 64;
/// Putting a long queue in order takes a while, so it is done once for so many rows.
const PLANNED: usize = 32 * ROUND;

/// How much of the store has its vectors.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Coverage {
    pub memories: u32,
    pub turns: u32,
    /// Memories and turns that the model has yet to embed. Commands and edits never are.
    pub unembedded: u32,
}

pub struct Queued {
    pub text: String,
    corpus: Corpus,
    doc: DocId,
    /// It is never used twice, so a vector of text that has changed meanwhile is not kept.
    ticket: i64,
}

impl Queued {
    pub fn is_memory(&self) -> bool {
        self.corpus == Corpus::Memories
    }
}

/// `None` is a model that has embedded nothing here.
pub fn coverage(store: &Store, model: Option<ModelNumber>) -> Result<Coverage, StoreError> {
    store.read(|db| {
        let sql = "SELECT coalesce(sum(memories), 0), coalesce(sum(turns), 0) FROM shelves";
        let (memories, turns): (u32, u32) = db.query_row(sql, [], |row| row.try_into())?;
        let unembedded = match model {
            Some(model) => {
                let sql = "SELECT count(*) FROM unembedded WHERE corpus IN (?, ?)";
                db.query_row(sql, Corpus::ALL.map(|corpus| model.label(corpus)), |row| row.get(0))?
            }
            None => memories + turns.saturating_sub(WorkTurns::read(db, &[DocId::ALL])?.count()),
        };
        Ok(Coverage { memories, turns, unembedded })
    })
}

/// One model's queue, in the order in which it is embedded: first the rows that one view sees, and then the rest.
/// Within each, memories come before turns, and the newer before the older.
pub struct Backlog<'a> {
    store: &'a Store,
    model: ModelNumber,
    first: &'a View,
    /// Tickets, the next one last.
    planned: Vec<(Corpus, i64)>,
}

impl<'a> Backlog<'a> {
    pub fn new(store: &'a Store, model: ModelNumber, first: &'a View) -> Self {
        Self { store, model, first, planned: Vec::new() }
    }

    /// The next rows; none when all are done. Fails when another process waits to replace the store.
    pub fn next_round(&mut self) -> Result<Vec<Queued>, StoreError> {
        if locks::is_wanted(&self.store.layout) {
            return Err(StoreError::InUse);
        }
        self.store.read(|db| {
            let round = self.take_planned(db)?;
            if !round.is_empty() {
                return Ok(round);
            }
            self.plan(db)?;
            self.take_planned(db)
        })
    }

    fn plan(&mut self, db: &Connection) -> Result<(), StoreError> {
        let shelves = self.first.shelves(db)?.sql();
        for membership in ["IN", "NOT IN"] {
            for (corpus, time) in [(Corpus::Memories, "updated"), (Corpus::Turns, "at")] {
                let sql = format!(
                    "SELECT ticket FROM unembedded CROSS JOIN {} USING (doc)
                     WHERE corpus = ? AND doc >> {} {membership} ({shelves}) ORDER BY {time} DESC, doc DESC LIMIT {}",
                    corpus.name(),
                    ShelfId::SHIFT,
                    PLANNED - self.planned.len(),
                );
                self.planned.extend(sql::rows(db, &sql, [self.model.label(corpus)], |row| {
                    Ok((corpus, row.get(0)?))
                })?);
            }
        }
        self.planned.reverse();
        Ok(())
    }

    fn take_planned(&mut self, db: &Connection) -> Result<Vec<Queued>, StoreError> {
        let mut round = Vec::new();
        while round.len() < ROUND
            && let Some((corpus, ticket)) = self.planned.pop()
        {
            round.extend(queued_where(db, corpus, "ticket = ?", [ticket])?);
        }
        Ok(round)
    }
}

/// That memory, if it waits for its vector.
pub fn memory(store: &Store, model: ModelNumber, id: &MemoryId) -> Result<Option<Queued>, StoreError> {
    let label = model.label(Corpus::Memories);
    store.read(|db| queued_where(db, Corpus::Memories, "corpus = ? AND id = ?", params![label, id]))
}

fn queued_where(
    db: &Connection,
    corpus: Corpus,
    condition: &str,
    values: impl rusqlite::Params,
) -> Result<Option<Queued>, StoreError> {
    let text = corpus.text_column();
    let sql = format!(
        "SELECT ticket, doc, {text} FROM unembedded JOIN {} USING (doc) WHERE {condition}",
        corpus.name()
    );
    sql::row(db, &sql, values, |row| {
        Ok(Queued { ticket: row.get(0)?, doc: row.get(1)?, text: row.get(2)?, corpus })
    })
}

/// `directions` are the rows' vectors, in the same order and of any length.
pub fn save(
    store: &Store,
    model: ModelNumber,
    round: &[Queued],
    directions: &[Vec<f32>],
) -> Result<(), StoreError> {
    store.open()?.write(|db| {
        for (queued, direction) in round.iter().zip(directions) {
            if sql::run(db, "DELETE FROM unembedded WHERE ticket = ?", [queued.ticket])? > 0 {
                vectors::set(db, &model.label(queued.corpus), queued.doc, Some(&Vector::new(direction)))?;
            }
        }
        models::note_if_caught_up(db, model)
    })
}

/// Sketches a few of the blocks that format 1 left without a sketch. Returns false when none is left.
pub fn sketch_some(store: &Store) -> Result<bool, StoreError> {
    let sql = "SELECT corpus, block FROM vectors EXCEPT SELECT corpus, block FROM sketches LIMIT 256";
    let blocks = store.read(|db| sql::rows(db, sql, [], |row| <(String, i64)>::try_from(row)))?;
    if blocks.is_empty() {
        return Ok(false);
    }
    store
        .open()?
        .write(|db| blocks.iter().try_for_each(|(label, block)| vectors::sketch(db, label, *block)))?;
    Ok(true)
}
