//! From scores to a list of hits. Nothing here depends on how many are wanted, so a longer list begins with
//! the shorter one.

use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use super::hit::Hit;
use crate::error::StoreError;
use crate::ids::DocId;
use crate::index::{Corpus, Scores};

/// Hits are chosen so many at a time.
const PAGE: usize = 10;
/// A row's length is known only once it is read, so this many are read ahead.
const READ_AHEAD: usize = 20;
/// A memory that scores at least this share of the best turn is not displaced by a session.
const WORTH_ITS_PLACE: f32 = 0.6;
/// So many turns of one session keep their scores, and each further one keeps this share of what the last kept.
const TURNS_OF_A_SESSION: i32 = 7;
const CROWDING: f32 = 0.4;
/// Even the last turn of a long session keeps a score above zero.
const MOST_CROWDED: i32 = 12;

/// The best rows, as they are read, until there are enough to fill whole pages up to `limit`. `read` gives a
/// row with its final score, which is no higher than the one it is given, or `None` to leave it out.
pub(super) fn best<T>(
    corpus: Corpus,
    scores: &Scores,
    limit: usize,
    mut read: impl FnMut(DocId, f32) -> Result<Option<(T, f32)>, StoreError>,
) -> Result<Vec<(T, f32)>, StoreError> {
    // Positive floats order as their bits do.
    let positive = scores.0.iter().filter(|(_, score)| *score > 0.0);
    let mut unread: BinaryHeap<_> = positive.map(|(doc, score)| (score.to_bits(), *doc, false)).collect();
    let mut places_taken = BTreeMap::<DocId, i32>::new();
    let (mut ahead, mut listed) = (Vec::<(T, f32)>::new(), Vec::<(T, f32)>::new());
    while listed.len() < limit.div_ceil(PAGE).saturating_mul(PAGE) {
        while ahead.len() < READ_AHEAD
            && let Some((bits, doc, is_lowered)) = unread.pop()
        {
            let (score, taken) = (f32::from_bits(bits), places_taken.entry(doc.session()).or_default());
            let surplus = *taken + 1 - TURNS_OF_A_SESSION;
            if corpus == Corpus::Turns && surplus > 0 && !is_lowered {
                *taken += 1;
                unread.push(((score * CROWDING.powi(surplus.min(MOST_CROWDED))).to_bits(), doc, true));
            } else if let Some(row) = read(doc, score)? {
                *taken += i32::from(!is_lowered);
                ahead.insert(ahead.partition_point(|(_, other)| *other < row.1), row);
            }
        }
        let Some((row, score)) = ahead.pop() else { break };
        let ceiling = listed.last().map_or(score, |(_, last)| *last);
        listed.push((row, score.min(ceiling)));
    }
    Ok(listed)
}

/// Talk repeats itself and would fill every place, so good memories have the first claim to half of each page.
pub(super) fn mix(memories: Vec<Hit>, turns: Vec<Hit>, limit: usize) -> Vec<Hit> {
    let (mut memories, mut turns, mut hits) = (VecDeque::from(memories), VecDeque::from(turns), Vec::new());
    while hits.len() < limit && !(memories.is_empty() && turns.is_empty()) {
        let bar = turns.front().map_or(0.0, |best| best.score * WORTH_ITS_PLACE);
        let claimed = memories.iter().take(PAGE / 2).take_while(|hit| hit.score >= bar).count();
        let mut page: Vec<_> = memories.drain(..claimed).collect();
        for _ in claimed..PAGE {
            let score_of = |hits: &VecDeque<Hit>| hits.front().map(|hit| hit.score);
            let better = if score_of(&memories) >= score_of(&turns) { &mut memories } else { &mut turns };
            page.extend(better.pop_front());
        }
        page.sort_by(|a, b| b.score.total_cmp(&a.score));
        hits.extend(page);
    }
    hits.truncate(limit);
    hits
}
