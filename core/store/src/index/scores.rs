//! Scores as lists in the order of their rows, which add up by merging.

use std::collections::BinaryHeap;

use crate::ids::DocId;

#[derive(Debug, Default, Clone)]
pub(crate) struct Scores(pub Vec<(DocId, f32)>);

impl Scores {
    /// Adds up the scores of each row. It is quick when they come in sorted runs.
    pub fn sum(scores: impl IntoIterator<Item = (DocId, f32)>) -> Self {
        let mut scores: Vec<_> = scores.into_iter().collect();
        scores.sort_by_key(|(doc, _)| *doc);
        scores.dedup_by(|next, kept| {
            if next.0 == kept.0 {
                kept.1 += next.1;
            }
            next.0 == kept.0
        });
        Self(scores)
    }

    /// Keeps the highest score of each row.
    pub fn highest(mut scores: Vec<(DocId, f32)>) -> Self {
        scores.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        scores.dedup_by_key(|(doc, _)| *doc);
        Self(scores)
    }

    pub fn get(&self, doc: DocId) -> Option<f32> {
        self.0.binary_search_by_key(&doc, |(doc, _)| *doc).ok().map(|at| self.0[at].1)
    }

    pub fn values(&self) -> impl Iterator<Item = f32> + Clone {
        self.0.iter().map(|(_, score)| *score)
    }

    pub fn rescale(&mut self, scale: impl Fn(f32) -> f32) {
        self.0.iter_mut().for_each(|(_, score)| *score = scale(*score));
    }

    /// The best `count` rows.
    pub fn best(&self, count: usize) -> Vec<DocId> {
        self.best_first().take(count).map(|(doc, _)| doc).collect()
    }

    /// The rows that score above zero, the newer first among equals. Only what is taken gets sorted.
    pub fn best_first(&self) -> impl Iterator<Item = (DocId, f32)> + use<> {
        // Positive floats order as their bits do.
        let positive = self.0.iter().filter(|(_, score)| *score > 0.0);
        let mut heap: BinaryHeap<_> = positive.map(|(doc, score)| (score.to_bits(), *doc)).collect();
        std::iter::from_fn(move || heap.pop().map(|(bits, doc)| (doc, f32::from_bits(bits))))
    }
}
