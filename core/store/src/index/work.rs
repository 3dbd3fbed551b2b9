//! Which turns are commands and edits. They are found by keywords alone, and lie among the turns of speech.
//!
//! A search must know this of thousands of turns without reading them, so it is kept as a bit for each.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rusqlite::{Connection, params};

use crate::error::StoreError;
use crate::ids::DocId;
use crate::sql;

/// A condition on `turns`.
pub(super) const IS_WORK: &str = "kind IN ('command', 'failed command', 'edit')";
const BLOCK: i64 = 64;

/// For each block of rows that has any work, a bit for each row.
#[derive(Default)]
pub(crate) struct WorkTurns(BTreeMap<i64, i64>);

impl WorkTurns {
    pub fn read(db: &Connection, ranges: &[RangeInclusive<DocId>]) -> Result<Self, StoreError> {
        let sql = "SELECT block, places FROM work_turns WHERE block BETWEEN ? AND ?";
        let mut blocks = Vec::new();
        for range in ranges {
            let ends = [range.start(), range.end()].map(|doc| place_of(*doc).0);
            blocks.extend(sql::rows(db, sql, ends, |row| <(i64, i64)>::try_from(row))?);
        }
        Ok(Self(blocks.into_iter().collect()))
    }

    /// Records which of these stored turns are work, and returns those. `docs` are in order.
    pub(super) fn note(db: &Connection, docs: &[DocId]) -> Result<Self, StoreError> {
        let sql = format!("SELECT doc FROM turns WHERE doc BETWEEN ? AND ? AND {IS_WORK}");
        let mut work = Self::default();
        for run in docs.chunk_by(|a, b| a.plus(1) == *b) {
            for doc in sql::rows(db, &sql, [run[0], run[run.len() - 1]], |row| row.get(0))? {
                let (block, bit) = place_of(doc);
                *work.0.entry(block).or_default() |= bit;
            }
        }
        let sql = "INSERT INTO work_turns (block, places) VALUES (?, ?)
                   ON CONFLICT DO UPDATE SET places = places | excluded.places";
        for (block, places) in &work.0 {
            sql::run(db, sql, params![block, places])?;
        }
        Ok(work)
    }

    /// `docs` are in order.
    pub(super) fn forget(db: &Connection, docs: &[DocId]) -> Result<(), StoreError> {
        for neighbours in docs.chunk_by(|a, b| place_of(*a).0 == place_of(*b).0) {
            let block = place_of(neighbours[0]).0;
            let places = neighbours.iter().fold(0, |places, doc| places | place_of(*doc).1);
            sql::run(db, "UPDATE work_turns SET places = places & ~? WHERE block = ?", [places, block])?;
            sql::run(db, "DELETE FROM work_turns WHERE block = ? AND places = 0", [block])?;
        }
        Ok(())
    }

    pub(super) fn count(&self) -> u32 {
        self.0.values().map(|places| places.count_ones()).sum()
    }

    pub fn holds(&self, doc: DocId) -> bool {
        let (block, bit) = place_of(doc);
        self.0.get(&block).is_some_and(|places| places & bit != 0)
    }

    /// The turns of speech after `doc`, or with a `step` of -1 those before it. They may run past the session's last.
    pub fn speech_from(&self, doc: DocId, step: i64) -> impl Iterator<Item = DocId> {
        let turns = (1..).map(move |distance| doc.plus(step * distance));
        turns.take_while(|turn| turn.turn_number() > 0).filter(|turn| !self.holds(*turn))
    }
}

fn place_of(doc: DocId) -> (i64, i64) {
    (doc.number() / BLOCK, 1 << (doc.number() % BLOCK))
}
