//! Vectors as signed bytes, in blocks of neighbouring rows: a row for each would triple a scan's time.
//!
//! A block is a run of records of one length: the row's place in the block (one byte), the number of
//! dimensions (`u16`), the scale (`f32`), then a byte for each dimension. Numbers are little-endian.

use std::ops::RangeInclusive;

use rusqlite::{Connection, params};

use super::corpus::Corpus;
use super::scores::Scores;
use crate::error::StoreError;
use crate::ids::DocId;
use crate::sql;

const BLOCK_BITS: u32 = 6;
const HEADER: usize = 7;

/// A vector of length one, to eight bits a dimension.
pub(crate) struct Vector {
    scale: f32,
    values: Vec<i8>,
}

impl Vector {
    pub fn new(direction: &[f32]) -> Self {
        let length = direction.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        let step = direction.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs())) / 127.0;
        Self {
            scale: step / length,
            values: direction.iter().map(|value| (value / step).round() as i8).collect(),
        }
    }

    fn record(&self, place: u8) -> impl Iterator<Item = u8> {
        let dimensions = (self.values.len() as u16).to_le_bytes();
        let header = [place].into_iter().chain(dimensions).chain(self.scale.to_le_bytes());
        header.chain(self.values.iter().map(|value| *value as u8))
    }
}

fn block_of(doc: DocId) -> i64 {
    doc.number() >> BLOCK_BITS
}

fn records(block: &[u8]) -> impl Iterator<Item = &[u8]> {
    let dimensions = block.get(1..3).map_or(0, |bytes| u16::from_le_bytes([bytes[0], bytes[1]]));
    block.chunks_exact(HEADER + usize::from(dimensions))
}

/// Gives a row its vector, or takes it away.
pub(crate) fn set(
    db: &Connection,
    corpus: Corpus,
    doc: DocId,
    vector: Option<&Vector>,
) -> Result<(), StoreError> {
    let (key, place) = (params![corpus.name(), block_of(doc)], (doc.number() % (1 << BLOCK_BITS)) as u8);
    let sql = "SELECT records FROM vectors WHERE corpus = ? AND block = ?";
    let old: Vec<u8> = sql::row(db, sql, key, |row| row.get(0))?.unwrap_or_default();
    let added: Option<Vec<u8>> = vector.map(|vector| vector.record(place).collect());
    let mut kept: Vec<_> =
        records(&old).filter(|record| record[0] != place).chain(added.as_deref()).collect();
    kept.sort_by_key(|record| record[0]);
    match kept.concat() {
        new if new == old => 0,
        new if new.is_empty() => sql::run(db, "DELETE FROM vectors WHERE corpus = ? AND block = ?", key)?,
        new => sql::run(
            db,
            "INSERT OR REPLACE INTO vectors (corpus, block, records) VALUES (?, ?, ?)",
            [key, params![new]].concat().as_slice(),
        )?,
    };
    Ok(())
}

/// In a salvaged store, where every row has been queued: takes those that have a vector off the queue, and
/// drops the vectors of rows that are gone.
pub(crate) fn match_with_queue(db: &Connection) -> Result<(), StoreError> {
    for corpus in Corpus::ALL {
        let sql = "SELECT block, records FROM vectors WHERE corpus = ?";
        let blocks = sql::rows(db, sql, [corpus.name()], |row| {
            let first = DocId::new(row.get::<_, i64>(0)? << BLOCK_BITS);
            Ok(records(row.get_ref(1)?.as_blob()?).map(|record| first.plus(record[0])).collect::<Vec<_>>())
        })?;
        for doc in blocks.into_iter().flatten() {
            if sql::run(
                db,
                "DELETE FROM unembedded WHERE corpus = ? AND doc = ?",
                params![corpus.name(), doc],
            )? == 0
            {
                set(db, corpus, doc, None)?;
            }
        }
    }
    Ok(())
}

/// The cosine of `query` with each vector in these ranges of rows, which are in order.
pub(crate) fn similarities(
    db: &Connection,
    corpus: Corpus,
    ranges: &[RangeInclusive<DocId>],
    query: &Vector,
) -> Result<Scores, StoreError> {
    // Products of 16-bit numbers are what the baseline SIMD instructions add up fastest.
    let wide: Vec<i16> = query.values.iter().map(|value| i16::from(*value)).collect();
    let sql = "SELECT block, records FROM vectors WHERE corpus = ? AND block BETWEEN ? AND ? ORDER BY block";
    let (mut statement, mut scores) = (db.prepare_cached(sql)?, Vec::new());
    for docs in ranges {
        let mut blocks =
            statement.query(params![corpus.name(), block_of(*docs.start()), block_of(*docs.end())])?;
        while let Some(block) = blocks.next()? {
            let first = DocId::new(block.get::<_, i64>(0)? << BLOCK_BITS);
            for record in records(block.get_ref(1)?.as_blob().unwrap_or_default()) {
                let scale = f32::from_le_bytes([record[3], record[4], record[5], record[6]]);
                let cosine = dot(&record[HEADER..], &wide) as f32 * scale * query.scale;
                scores.push((first.plus(record[0]), cosine));
            }
        }
    }
    Ok(Scores(scores))
}

fn dot(stored: &[u8], query: &[i16]) -> i32 {
    stored.iter().zip(query).map(|(a, b)| i32::from(*a as i8) * i32::from(*b)).sum()
}

/// The model that made the stored vectors.
pub(crate) fn model(db: &Connection) -> Result<Option<String>, StoreError> {
    sql::row(db, "SELECT name FROM vector_model", [], |row| row.get(0))
}
