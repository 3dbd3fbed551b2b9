//! The cosines of a query with the stored vectors.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rusqlite::{Connection, params};

use super::corpus::Corpus;
use super::models::ModelNumber;
use super::scores::Scores;
use super::sketches::Probe;
use super::vectors::{self, Vector, block_of};
use crate::error::StoreError;
use crate::ids::DocId;
use crate::sql;

/// How many blocks are read for their sketches' sake. So many hold up to 8,192 rows, and take about a millisecond.
const NEAREST_BLOCKS: usize = 128;

#[derive(Default)]
pub(crate) struct Nearest {
    pub cosines: Scores,
    /// The blocks that were not read, in order.
    far: Vec<i64>,
}

impl Nearest {
    pub fn all(cosines: Scores) -> Self {
        Self { cosines, far: Vec::new() }
    }

    pub fn passed_over(&self, doc: DocId) -> bool {
        self.far.binary_search(&block_of(doc)).is_ok()
    }
}

/// The vectors that one model has made of some rows.
pub(crate) struct Similarity<'a> {
    db: &'a Connection,
    label: String,
    ranges: &'a [RangeInclusive<DocId>],
    nearest_blocks: usize,
}

impl<'a> Similarity<'a> {
    /// `ranges` are in order, and are whole shelves or sessions.
    pub fn new(
        db: &'a Connection,
        model: ModelNumber,
        corpus: Corpus,
        ranges: &'a [RangeInclusive<DocId>],
    ) -> Self {
        Self { db, label: model.label(corpus), ranges, nearest_blocks: NEAREST_BLOCKS }
    }

    /// For a caller that wants only the few rows that stand out, which fewer blocks hold.
    pub fn reading(self, nearest_blocks: usize) -> Self {
        Self { nearest_blocks, ..self }
    }

    /// The cosines of these rows, and of the others in their blocks.
    pub fn of_rows(&self, query: &Vector, docs: &[DocId]) -> Result<Scores, StoreError> {
        let blocks: BTreeSet<_> = docs.iter().copied().map(block_of).collect();
        vectors::cosines(self.db, &self.label, blocks.into_iter().collect(), query)
    }

    /// A row's own vector, if it has one.
    pub fn vector_of(&self, doc: DocId) -> Result<Option<Vector>, StoreError> {
        vectors::get(self.db, &self.label, doc)
    }

    /// The cosine of every row that has a vector.
    pub fn of_all(&self, query: &Vector) -> Result<Scores, StoreError> {
        vectors::cosines(self.db, &self.label, self.blocks()?, query)
    }

    /// The cosines of the rows nearest to `query`, of those in `also`, and of the others in their blocks. In a
    /// small store that is all of them.
    pub fn of_nearest(
        &self,
        query: &Vector,
        also: impl IntoIterator<Item = DocId>,
    ) -> Result<Nearest, StoreError> {
        let (mut blocks, mut far) = (self.blocks()?, Vec::new());
        if blocks.len() > self.nearest_blocks {
            let (probe, mut distances) = (Probe::new(query.values()), Vec::new());
            for range in self.block_ranges() {
                distances.extend(probe.distances(self.db, &self.label, &range)?);
            }
            let wanted: BTreeSet<_> = also.into_iter().map(block_of).collect();
            far = beyond_the_nearest(distances, self.nearest_blocks);
            far.retain(|block| !wanted.contains(block));
            // A block that has no sketch yet is not known to be far.
            blocks.retain(|block| far.binary_search(block).is_err());
        }
        Ok(Nearest { cosines: vectors::cosines(self.db, &self.label, blocks, query)?, far })
    }

    fn block_ranges(&self) -> impl Iterator<Item = RangeInclusive<i64>> {
        self.ranges.iter().map(|docs| block_of(*docs.start())..=block_of(*docs.end()))
    }

    fn blocks(&self) -> Result<Vec<i64>, StoreError> {
        let sql = "SELECT block FROM vectors WHERE corpus = ? AND block BETWEEN ? AND ? ORDER BY block";
        let mut blocks = Vec::new();
        for range in self.block_ranges() {
            let key = params![self.label, range.start(), range.end()];
            blocks.extend(sql::rows(self.db, sql, key, |row| row.get::<_, i64>(0))?);
        }
        Ok(blocks)
    }
}

/// Those blocks, in order. Among equals the older are the farther.
fn beyond_the_nearest(mut distances: Vec<(i64, u32)>, count: usize) -> Vec<i64> {
    distances.sort_unstable_by_key(|(block, distance)| (*distance, -block));
    let mut far: Vec<_> = distances.into_iter().skip(count).map(|(block, _)| block).collect();
    far.sort_unstable();
    far
}
