//! Searching memories and sessions.

use std::{panic, thread};

use rusqlite::Connection;
use signet_harness::text;

use super::hit::{Hit, LONGEST_QUERY};
use super::ranking;
use crate::error::StoreError;
use crate::ids::DocId;
use crate::index::models::ModelNumber;
use crate::index::{Corpus, Keywords, Scores, Similarity, Vector, terms};
use crate::memory::{self, Filter};
use crate::sessions;
use crate::shelf::{Shelves, View};
use crate::store::Store;

/// A memory that scores at least this share of the best hit is not displaced by a session.
const WORTH_ITS_PLACE: f32 = 0.6;
/// So many of the best rows by keywords get their cosine in a large store, however far they are in meaning.
const BEST_BY_KEYWORDS: usize = 100;

pub struct Query<'a> {
    pub text: &'a str,
    pub view: View,
    pub filter: Filter,
    pub limit: usize,
    pub min_score: f32,
}

/// A model that can embed the query.
pub struct Encoder<'a> {
    pub model: ModelNumber,
    /// `None` if it fails, and the search then goes by keywords.
    pub embed: &'a (dyn Fn(&str) -> Option<Vec<f32>> + Sync),
}

/// The best hits, best first. It goes by meaning too if there is an `encoder`.
pub fn search(store: &Store, query: &Query, encoder: Option<Encoder>) -> Result<Vec<Hit>, StoreError> {
    let text = text::cut(query.text, LONGEST_QUERY);
    store.read(|db| {
        let shelves = query.view.shelves(db)?;
        let session_shelves = shelves.for_sessions();
        let terms = terms::of_query(text);
        let (visible, with_sessions) = (shelves.docs(), session_shelves.docs());
        // Scoring turns only to throw them away would take seconds among millions.
        let narrowed = match &query.filter {
            filter if !filter.admits_turns() => Some((Vec::new(), 0)),
            filter if filter.narrows_turns() => Some(sessions::active(db, &session_shelves, filter)?),
            _ => None,
        };
        let by_keywords = || {
            let mut turns = Keywords::new(db, Corpus::Turns, &session_shelves);
            if let Some((ranges, population)) = &narrowed {
                turns = turns.within(ranges, *population);
            }
            let memories = Keywords::new(db, Corpus::Memories, &shelves);
            Ok::<_, StoreError>([
                ranking::by_keywords(&memories, &terms)?,
                ranking::by_keywords(&turns, &terms)?,
            ])
        };
        let (embedded, keywords) = match &encoder {
            Some(Encoder { embed, .. }) => in_parallel(|| embed(text), by_keywords),
            None => (None, by_keywords()),
        };
        let mut keywords = keywords?;
        let cosines = match encoder.zip(embedded) {
            Some((Encoder { model, .. }, direction)) => {
                let vector = Vector::new(&direction);
                let turns = narrowed.as_ref().map_or(&with_sessions, |(ranges, _)| ranges);
                [
                    cosines(
                        query,
                        &Similarity::new(db, model, Corpus::Memories, &visible),
                        &vector,
                        &mut keywords[0],
                    )?,
                    cosines(
                        query,
                        &Similarity::new(db, model, Corpus::Turns, turns),
                        &vector,
                        &mut keywords[1],
                    )?,
                ]
            }
            None => Default::default(),
        };
        let [memories, turns] = ranking::fuse(keywords, cosines);
        let memories = best(query, &memories, |doc, score| memory_hit(db, &query.filter, doc, score))?;
        let turns =
            best(query, &turns, |doc, score| turn_hit(db, &query.filter, &session_shelves, doc, score))?;
        Ok(mix(memories, turns, query.limit))
    })
}

/// Drops from `keywords` the rows that are passed over, which would else be taken to have no vector yet.
fn cosines(
    query: &Query,
    rows: &Similarity,
    vector: &Vector,
    keywords: &mut Scores,
) -> Result<Scores, StoreError> {
    // A filter may turn away all of the nearest, and a long list reaches beyond them.
    if query.filter != Filter::default() || query.limit > BEST_BY_KEYWORDS {
        return rows.of_all(vector);
    }
    let nearest =
        rows.of_nearest(vector, keywords.best_first().take(BEST_BY_KEYWORDS).map(|(doc, _)| doc))?;
    keywords.0.retain(|(doc, _)| !nearest.passed_over(*doc));
    Ok(nearest.cosines)
}

type Loaded = Result<Option<Hit>, StoreError>;

fn memory_hit(db: &Connection, filter: &Filter, doc: DocId, score: f32) -> Loaded {
    Ok(memory::matching(db, doc, filter)?.map(|memory| Hit::of_memory(memory, score)))
}

fn turn_hit(db: &Connection, filter: &Filter, shelves: &Shelves, doc: DocId, score: f32) -> Loaded {
    let found = sessions::turn_at(db, doc)?.filter(|_| shelves.hold(doc));
    let admitted = found.filter(|(session, turn)| filter.admits_turn(&session.harness, turn.at));
    Ok(admitted.map(|(session, turn)| Hit::of_turn(session, turn, score)))
}

/// Lengths are known only once rows are read, so more are read than are kept.
fn best(query: &Query, scores: &Scores, load: impl Fn(DocId, f32) -> Loaded) -> Result<Vec<Hit>, StoreError> {
    let hits = scores.best_first().filter_map(|(doc, score)| load(doc, score).transpose());
    let mut hits = hits.take(query.limit.saturating_mul(3).max(30)).collect::<Result<Vec<_>, _>>()?;
    hits.iter_mut().for_each(|hit| hit.score *= ranking::brevity(hit.content.len()));
    hits.retain(|hit| hit.score >= query.min_score);
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(hits)
}

/// Talk repeats itself and would fill every place, so good memories have the first claim to half of them.
fn mix(mut memories: Vec<Hit>, turns: Vec<Hit>, limit: usize) -> Vec<Hit> {
    let by_score = |a: &Hit, b: &Hit| b.score.total_cmp(&a.score);
    let bar = turns.first().map_or(0.0, |best| best.score * WORTH_ITS_PLACE);
    let claimed = memories.iter().take(limit.div_ceil(2)).take_while(|hit| hit.score >= bar).count();
    let mut others = memories.split_off(claimed);
    others.extend(turns);
    others.sort_by(by_score);
    memories.extend(others.into_iter().take(limit - claimed));
    memories.sort_by(by_score);
    memories
}

/// Runs `there` on another thread while `here` runs on this one.
fn in_parallel<A: Send, B>(there: impl FnOnce() -> A + Send, here: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let (there, here) = (scope.spawn(there), here());
        (there.join().unwrap_or_else(|fault| panic::resume_unwind(fault)), here)
    })
}
