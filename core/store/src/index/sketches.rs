//! The signs of each vector, a bit for a dimension. They are an eighth of the vectors' size, and tell which few
//! blocks of vectors a query need read.
//!
//! A block's sketch is those of its vectors, end to end, each filled up to whole words of 64 bits.

use std::ops::RangeInclusive;

use rusqlite::{Connection, params};

use crate::error::StoreError;
use crate::sql;

/// The share of a query's dimensions, the smallest, whose signs are too much a matter of chance to count.
const IGNORED: f32 = 0.4;

type Word = [u8; 8];

fn words(bits: &[bool]) -> impl Iterator<Item = u64> {
    bits.chunks(64).map(|bits| bits.iter().rev().fold(0, |word, bit| word << 1 | u64::from(*bit)))
}

/// Replaces a block's sketch with that of `vectors`, each of which is signed bytes.
pub(super) fn set<'a>(
    db: &Connection,
    label: &str,
    block: i64,
    vectors: impl Iterator<Item = &'a [u8]>,
) -> Result<(), StoreError> {
    let mut signs = Vec::new();
    for vector in vectors {
        let negative: Vec<_> = vector.iter().map(|value| value.cast_signed() < 0).collect();
        signs.extend(words(&negative).flat_map(u64::to_le_bytes));
    }
    if signs.is_empty() {
        sql::run(db, "DELETE FROM sketches WHERE corpus = ? AND block = ?", params![label, block])?;
    } else {
        let sql = "INSERT INTO sketches (corpus, block, signs) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET signs = excluded.signs";
        sql::run(db, sql, params![label, block, signs])?;
    }
    Ok(())
}

/// A query, as it is compared with sketches.
pub(super) struct Probe {
    signs: Vec<u64>,
    counted: Vec<u64>,
}

impl Probe {
    pub fn new(query: &[i8]) -> Self {
        let mut sizes: Vec<_> = query.iter().map(|value| value.unsigned_abs()).collect();
        sizes.sort_unstable();
        let least = sizes.get((sizes.len() as f32 * IGNORED) as usize).copied().unwrap_or_default();
        let negative: Vec<_> = query.iter().map(|value| *value < 0).collect();
        let large: Vec<_> = query.iter().map(|value| value.unsigned_abs() >= least).collect();
        Self { signs: words(&negative).collect(), counted: words(&large).collect() }
    }

    /// Each of these blocks that has a sketch, in order, and in how many signs its nearest vector differs.
    pub fn distances(
        &self,
        db: &Connection,
        label: &str,
        blocks: &RangeInclusive<i64>,
    ) -> Result<Vec<(i64, u32)>, StoreError> {
        let sql =
            "SELECT block, signs FROM sketches WHERE corpus = ? AND block BETWEEN ? AND ? ORDER BY block";
        sql::rows(db, sql, params![label, blocks.start(), blocks.end()], |row| {
            let (words, _) = row.get_ref(1)?.as_blob()?.as_chunks();
            Ok((row.get(0)?, self.nearest(words)))
        })
    }

    fn nearest(&self, sketches: &[Word]) -> u32 {
        // Counting bits is one instruction on nearly every x86, but the compiler may not assume it.
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("popcnt") {
            #[target_feature(enable = "popcnt")]
            fn with_popcnt(probe: &Probe, sketches: &[Word]) -> u32 {
                probe.least_distance(sketches)
            }
            // SAFETY: the processor has the instruction.
            #[allow(unsafe_code)]
            return unsafe { with_popcnt(self, sketches) };
        }
        self.least_distance(sketches)
    }

    #[inline(always)]
    fn least_distance(&self, sketches: &[Word]) -> u32 {
        let mut least = u32::MAX;
        for sketch in sketches.chunks_exact(self.signs.len()) {
            let mut distance = 0;
            for ((word, signs), counted) in sketch.iter().zip(&self.signs).zip(&self.counted) {
                distance += ((u64::from_le_bytes(*word) ^ signs) & counted).count_ones();
            }
            least = least.min(distance);
        }
        least
    }
}
