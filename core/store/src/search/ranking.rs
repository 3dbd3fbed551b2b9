//! How well each visible row answers a query, from 0 to 1. `docs/search.md` gives the method and its measurements.

use super::everyday::is_everyday;
use crate::ids::DocId;
use crate::index::{Keywords, Nearest, Postings, Scores, WorkTurns};

/// The cosine's share of a score; the keywords have the rest.
const MEANING: f32 = 0.5;
/// The cosine that a row without a vector is taken to have, for each whole of the keywords.
const LIKELY_COSINE: f32 = 0.6;
/// What an everyday word counts for, beside another that is as rare.
const EVERYDAY: f32 = 0.6;
/// What a word counts for in the two turns of speech before its own, and in the two after. An answer tends to
/// follow the words of its question.
const LENT: [(i64, [f32; 2]); 2] = [(-1, [0.4, 0.3]), (1, [0.7, 0.4])];
/// The share of a turn's score that is its session's best.
const SESSION: f32 = 0.3;

/// The share of the query, weighted by rarity, that each row holds. This is BM25 with no regard for how
/// often a word is repeated, which says little in texts so short.
pub(super) fn by_keywords(keywords: &Keywords, lists: &[Postings]) -> Scores {
    shares(keywords, lists, |list| list.matches().collect())
}

/// The same, where a turn of speech also has some of its neighbours' words.
pub(super) fn by_keywords_nearby(keywords: &Keywords, lists: &[Postings], work: &WorkTurns) -> Scores {
    shares(keywords, lists, |list| {
        let mut held: Vec<_> = list.matches().collect();
        for (step, shares) in LENT {
            for (doc, fit) in list.matches().filter(|(doc, _)| !work.holds(*doc)) {
                let neighbours = shares.iter().zip(work.speech_from(doc, step));
                held.extend(neighbours.map(|(share, neighbour)| (neighbour, fit * share)));
            }
        }
        Scores::highest(held).0
    })
}

fn shares(
    keywords: &Keywords,
    lists: &[Postings],
    holders: impl Fn(&Postings) -> Vec<(DocId, f32)>,
) -> Scores {
    let worth = |list: &Postings| keywords.rarity(list) * weight(&list.term);
    let whole: f32 = lists.iter().map(worth).sum();
    Scores::sum(lists.iter().flat_map(|list| {
        let share = worth(list) / whole;
        holders(list).into_iter().map(move |(doc, fit)| (doc, share * fit))
    }))
}

fn weight(term: &str) -> f32 {
    if is_everyday(term) { EVERYDAY } else { 1.0 }
}

/// One row's score. Neither part is measured against the best hit, so a poor best hit has a poor score.
pub(super) fn fused(keywords: f32, cosine: Option<f32>) -> f32 {
    let cosine = cosine.unwrap_or(LIKELY_COSINE * keywords);
    MEANING * cosine.clamp(0.0, 1.0) + (1.0 - MEANING) * keywords
}

/// The scores of the rows that have any of the keywords, or at least `least_cosine`.
pub(super) fn fuse(keywords: &Scores, nearest: &Nearest, least_cosine: f32) -> Scores {
    let with_keywords = keywords.0.iter().map(|&(doc, share)| {
        let cosine = if nearest.passed_over(doc) { Some(0.0) } else { nearest.cosines.get(doc) };
        (doc, fused(share, cosine))
    });
    let near = nearest.cosines.0.iter().filter(|(_, cosine)| *cosine >= least_cosine);
    Scores::highest(with_keywords.chain(near.map(|&(doc, cosine)| (doc, fused(0.0, Some(cosine))))).collect())
}

/// Some models give any two texts a high cosine, so for those the farthest row counts as zero.
pub(super) fn stretch(mut cosines: [&mut Scores; 2]) {
    let all = || cosines.iter().flat_map(|scores| scores.values());
    let (low, high) = (all().fold(1.0, f32::min), all().fold(-1.0, f32::max));
    // Among a few rows the worst is no measure of an unrelated text.
    let low = low.min(high - 0.1).max(0.0);
    cosines.iter_mut().for_each(|scores| scores.rescale(|cosine| (cosine - low) / (1.0 - low)));
}

pub(super) fn lift_by_session(turns: &mut Scores) {
    for session in turns.0.chunk_by_mut(|a, b| a.0.session() == b.0.session()) {
        let best = session.iter().map(|(_, score)| *score).fold(0.0, f32::max);
        session.iter_mut().for_each(|(_, score)| *score += SESSION * (best - *score));
    }
}

/// What a match is worth in a text of so many bytes: a long one holds many words by chance.
pub(super) fn brevity(bytes: usize) -> f32 {
    1.0 / (1.0 + 0.15 * (bytes as f32 / 600.0).ln().max(0.0))
}
