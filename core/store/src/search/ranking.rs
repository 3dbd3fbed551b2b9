//! How well each visible row answers a query. `docs/memory.md` gives the method and its measurements.

use crate::error::StoreError;
use crate::ids::DocId;
use crate::index::{Corpus, Keywords, Scores};

/// The most postings that a search reads in each corpus.
const BUDGET: usize = 50_000;
/// The vectors' share of a score; the keywords have the rest.
const MEANING: f32 = 0.7;
/// What a word counts for in the turns up to two before and after its own. An answer tends to follow
/// the words of its question.
const NEARBY: [(i64, f32); 5] = [(-2, 0.3), (-1, 0.4), (0, 1.0), (1, 0.7), (2, 0.4)];
/// The share of a turn's score that is its session's best.
const SESSION: f32 = 0.3;

/// The share of the query, weighted by rarity, that each row holds. This is BM25 with no regard for how
/// often a word is repeated, which says little in texts so short.
pub(super) fn by_keywords(keywords: &Keywords, terms: &[String]) -> Result<Scores, StoreError> {
    let lists = keywords.postings(terms.to_vec(), BUDGET)?;
    let whole: f32 = lists.iter().map(|list| keywords.rarity(list)).sum();
    let mut scores = Vec::new();
    for list in &lists {
        let weight = keywords.rarity(list) / whole;
        match keywords.corpus {
            Corpus::Memories => scores.extend(list.docs.iter().map(|doc| (*doc, weight))),
            Corpus::Turns => scores.extend(spread(&list.docs).map(|(doc, share)| (doc, weight * share))),
        }
    }
    Ok(Scores::sum(scores))
}

/// Each turn near one of `docs`, with the most that any of them lends it.
fn spread(docs: &[DocId]) -> impl Iterator<Item = (DocId, f32)> {
    let lent = NEARBY.iter().flat_map(|(step, share)| docs.iter().map(move |doc| (doc.plus(*step), *share)));
    let mut lent: Vec<_> = lent.collect();
    lent.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    lent.dedup_by_key(|(doc, _)| *doc);
    lent.into_iter()
}

/// One score from 0 to 1 for each memory and each turn, on one scale.
pub(super) fn fuse(mut keywords: [Scores; 2], mut cosines: [Scores; 2]) -> [Scores; 2] {
    let best = keywords.iter().flat_map(Scores::values).fold(f32::MIN_POSITIVE, f32::max);
    keywords.iter_mut().for_each(|scores| scores.rescale(|score| score / best));
    let all = || cosines.iter().flat_map(Scores::values);
    let (low, high) = (all().fold(1.0, f32::min), all().fold(-1.0, f32::max));
    // Among a few rows the worst is no measure of an unrelated text.
    let low = low.min(high - 0.1);
    cosines.iter_mut().for_each(|scores| scores.rescale(|cosine| MEANING * (cosine - low) / (high - low)));

    let [memories, mut turns] = [0, 1].map(|corpus| {
        let (keywords, cosines) = (&keywords[corpus], &cosines[corpus]);
        // A row that is still waiting for its vector stands on its keywords alone.
        let share = |doc| if cosines.get(doc).is_some() { 1.0 - MEANING } else { 1.0 };
        let keywords = keywords.0.iter().map(|(doc, score)| (*doc, score * share(*doc)));
        Scores::sum(keywords.chain(cosines.0.iter().copied()))
    });
    for session in turns.0.chunk_by_mut(|a, b| a.0.session() == b.0.session()) {
        let best = session.iter().map(|(_, score)| *score).fold(0.0, f32::max);
        session.iter_mut().for_each(|(_, score)| *score += SESSION * (best - *score));
    }
    [memories, turns]
}

/// What a match is worth in a text of so many bytes: a long one holds many words by chance.
pub(super) fn brevity(bytes: usize) -> f32 {
    1.0 / (1.0 + 0.15 * (bytes as f32 / 600.0).ln().max(0.0))
}
