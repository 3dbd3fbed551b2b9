//! Vectors as signed bytes, in blocks of neighbouring rows: a row for each would triple a scan's time.
//!
//! A block is a run of records of one length: the row's place in the block (one byte), the number of
//! dimensions (`u16`), the scale (`f32`), then a byte for each dimension. Numbers are little-endian.

use rusqlite::{Connection, params};

use super::scores::Scores;
use super::{models, sketches};
use crate::error::StoreError;
use crate::ids::DocId;
use crate::sql;

const BLOCK_BITS: u32 = 6;
const HEADER: usize = 7;
const BLOCK: &str = "SELECT records FROM vectors WHERE corpus = ? AND block = ?";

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

    pub(super) fn values(&self) -> &[i8] {
        &self.values
    }

    fn record(&self, place: u8) -> impl Iterator<Item = u8> {
        let dimensions = (self.values.len() as u16).to_le_bytes();
        let header = [place].into_iter().chain(dimensions).chain(self.scale.to_le_bytes());
        header.chain(self.values.iter().map(|value| *value as u8))
    }
}

pub(super) fn block_of(doc: DocId) -> i64 {
    doc.number() >> BLOCK_BITS
}

fn doc_of(block: i64, record: &[u8]) -> DocId {
    DocId::new(block << BLOCK_BITS).plus(record[0])
}

fn scale_of(record: &[u8]) -> f32 {
    f32::from_le_bytes([record[3], record[4], record[5], record[6]])
}

fn records(block: &[u8]) -> impl Iterator<Item = &[u8]> {
    let dimensions = block.get(1..3).map_or(0, |bytes| u16::from_le_bytes([bytes[0], bytes[1]]));
    block.chunks_exact(HEADER + usize::from(dimensions))
}

fn read_block(db: &Connection, label: &str, block: i64) -> Result<Vec<u8>, StoreError> {
    Ok(sql::row(db, BLOCK, params![label, block], |row| row.get(0))?.unwrap_or_default())
}

pub(super) fn get(db: &Connection, label: &str, doc: DocId) -> Result<Option<Vector>, StoreError> {
    let block = block_of(doc);
    let bytes = read_block(db, label, block)?;
    Ok(records(&bytes).find(|record| doc_of(block, record) == doc).map(|record| Vector {
        scale: scale_of(record),
        values: record[HEADER..].iter().map(|value| value.cast_signed()).collect(),
    }))
}

/// Gives a row its vector, or takes it away. `label` names a corpus and a model.
pub(super) fn set(
    db: &Connection,
    label: &str,
    doc: DocId,
    vector: Option<&Vector>,
) -> Result<(), StoreError> {
    let (block, place) = (block_of(doc), (doc.number() % (1 << BLOCK_BITS)) as u8);
    let old = read_block(db, label, block)?;
    let added: Option<Vec<u8>> = vector.map(|vector| vector.record(place).collect());
    let mut kept: Vec<_> =
        records(&old).filter(|record| record[0] != place).chain(added.as_deref()).collect();
    kept.sort_by_key(|record| record[0]);
    let new = kept.concat();
    if new == old { Ok(()) } else { write_block(db, label, block, &new) }
}

fn write_block(db: &Connection, label: &str, block: i64, bytes: &[u8]) -> Result<(), StoreError> {
    if records(bytes).next().is_none() {
        sql::run(db, "DELETE FROM vectors WHERE corpus = ? AND block = ?", params![label, block])?;
    } else {
        let sql = "INSERT INTO vectors (corpus, block, records) VALUES (?, ?, ?)
                   ON CONFLICT DO UPDATE SET records = excluded.records WHERE records != excluded.records";
        sql::run(db, sql, params![label, block, bytes])?;
    }
    sketches::set(db, label, block, records(bytes).map(|record| &record[HEADER..]))
}

/// Gives a block the sketch that it lacks.
pub(super) fn sketch(db: &Connection, label: &str, block: i64) -> Result<(), StoreError> {
    write_block(db, label, block, &read_block(db, label, block)?)
}

/// In a salvaged store, where every row has been queued: takes those that have a vector off the queue, and
/// drops the vectors of rows and of models that are gone.
pub(crate) fn match_with_queue(db: &Connection) -> Result<(), StoreError> {
    models::drop_orphans(db)?;
    let blocks =
        sql::rows(db, "SELECT corpus, block FROM vectors", [], |row| <(String, i64)>::try_from(row))?;
    for (label, block) in blocks {
        let (bytes, mut kept) = (read_block(db, &label, block)?, Vec::new());
        for record in records(&bytes) {
            let doc = doc_of(block, record);
            if sql::run(db, "DELETE FROM unembedded WHERE corpus = ? AND doc = ?", params![label, doc])? > 0 {
                kept.extend_from_slice(record);
            }
        }
        write_block(db, &label, block, &kept)?;
    }
    Ok(())
}

/// The cosine of `query` with each vector in these blocks, which are in order.
pub(super) fn cosines(
    db: &Connection,
    label: &str,
    blocks: Vec<i64>,
    query: &Vector,
) -> Result<Scores, StoreError> {
    // Products of 16-bit numbers are what the baseline SIMD instructions add up fastest.
    let wide: Vec<i16> = query.values.iter().map(|value| i16::from(*value)).collect();
    let mut scores = Vec::new();
    for block in blocks {
        sql::row(db, BLOCK, params![label, block], |row| {
            for record in records(row.get_ref(0)?.as_blob().unwrap_or_default()) {
                scores.push((
                    doc_of(block, record),
                    dot(&record[HEADER..], &wide) as f32 * scale_of(record) * query.scale,
                ));
            }
            Ok(())
        })?;
    }
    Ok(Scores(scores))
}

fn dot(stored: &[u8], query: &[i16]) -> i32 {
    stored.iter().zip(query).map(|(a, b)| i32::from(*a as i8) * i32::from(*b)).sum()
}
