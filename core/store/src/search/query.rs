//! Searching memories and sessions.

use std::collections::BTreeSet;

use rusqlite::Connection;
use signet_harness::text;

use super::everyday::is_everyday;
use super::hit::{Hit, LONGEST_QUERY};
use super::meaning::{self, Encoder};
use super::newer::{Found, Newer};
use super::timing::Timing;
use super::words::Words;
use super::{listing, ranking};
use crate::error::StoreError;
use crate::index::{Corpus, Keywords, Nearest, Scores, Similarity, Vector, WorkTurns, terms};
use crate::memory::{self, Filter, Sought};
use crate::sessions::{self, TurnKind};
use crate::shelf::{Shelves, View};
use crate::store::Store;

/// The most postings that a search reads in each corpus.
const BUDGET: usize = 50_000;
/// So many of the best rows by keywords get their cosine in a large store, however far they are in meaning.
const BEST_BY_KEYWORDS: usize = 100;
/// So many of the best memories bring along a newer one.
const CHECKED_FOR_NEWER: usize = 4;
/// In bytes.
const LONGEST_FILLER: usize = 60;

pub struct Query<'a> {
    pub text: &'a str,
    pub view: View,
    pub filter: Filter,
    pub limit: usize,
    pub min_score: f32,
}

/// The best hits, best first. It goes by meaning too if there is an `encoder`.
pub fn search(store: &Store, query: &Query, encoder: Option<Encoder>) -> Result<Vec<Hit>, StoreError> {
    store.read(|db| {
        let shelves = query.view.shelves(db)?;
        let whole_text = text::cut(query.text, LONGEST_QUERY);
        let timing = Timing::of(db, &shelves, whole_text, &store.clock)?;
        let text = timing.as_ref().map_or(whole_text, |timing| &timing.rest);
        let search = Search { db, query, shelves, text, words: Words::of(text), encoder };

        let mut scores = search.scores()?;
        if let Some(timing) = &timing {
            timing.favour(&mut scores);
            if search.words.are_all_everyday() {
                timing.include(&mut scores);
            }
        }
        let mut hits = listing::mix(search.memories(&scores[0])?, search.turns(&scores[1])?, query.limit);
        hits.retain(|hit| hit.score >= query.min_score);
        Ok(hits)
    })
}

struct Search<'a> {
    db: &'a Connection,
    query: &'a Query<'a>,
    shelves: Shelves,
    text: &'a str,
    words: Words<'a>,
    encoder: Option<Encoder<'a>>,
}

impl Search<'_> {
    /// Those of the memories, and of the turns.
    fn scores(&self) -> Result<[Scores; 2], StoreError> {
        let Self { db, shelves, words, .. } = self;
        let session_shelves = shelves.for_sessions();
        // Scoring turns only to throw them away would take seconds among millions.
        let narrowed = match &self.query.filter {
            filter if !filter.admits_turns() => Some((Vec::new(), 0)),
            filter if filter.narrows_turns() => Some(sessions::active(db, &session_shelves, filter)?),
            _ => None,
        };
        let no_shelves = Shelves(Vec::new());
        let memory_shelves = if self.query.filter.sought == Sought::Sessions { &no_shelves } else { shelves };
        let memories = Keywords::new(db, Corpus::Memories, memory_shelves);
        let mut turns = Keywords::new(db, Corpus::Turns, &session_shelves);
        let mut turn_ranges = &session_shelves.docs();
        if let Some((ranges, population)) = &narrowed {
            (turns, turn_ranges) = (turns.within(ranges, *population), ranges);
        }
        let (vector, shares) = meaning::embed_during(self.encoder, self.text, || {
            let work = WorkTurns::read(db, turn_ranges)?;
            Ok::<_, StoreError>([
                ranking::by_keywords(&memories, &words.postings(&memories, BUDGET)?),
                ranking::by_keywords_nearby(&turns, &words.postings(&turns, BUDGET)?, &work),
            ])
        });
        let mut scores = shares?;
        if let Some((encoder, vector)) = self.encoder.zip(vector) {
            let similarity = |corpus, ranges| Similarity::new(db, encoder.model, corpus, ranges);
            let memory_ranges = memory_shelves.docs();
            let mut near_memories =
                self.nearest(&similarity(Corpus::Memories, &memory_ranges), &vector, &scores[0])?;
            let mut near_turns =
                self.nearest(&similarity(Corpus::Turns, turn_ranges), &vector, &scores[1])?;
            if encoder.thresholds.is_none() {
                ranking::stretch([&mut near_memories.cosines, &mut near_turns.cosines]);
            }
            scores = [
                ranking::fuse(&scores[0], &near_memories, encoder.least_cosine(memories.population)),
                ranking::fuse(&scores[1], &near_turns, encoder.least_cosine(turns.population)),
            ];
        }
        ranking::lift_by_session(&mut scores[1]);
        Ok(scores)
    }

    fn nearest(&self, rows: &Similarity, vector: &Vector, keywords: &Scores) -> Result<Nearest, StoreError> {
        // A filter may turn away all of the nearest.
        if self.query.filter.is_selective() {
            return Ok(Nearest::all(rows.of_all(vector)?));
        }
        rows.of_nearest(vector, keywords.best(BEST_BY_KEYWORDS))
    }

    fn memories(&self, scores: &Scores) -> Result<Vec<Hit>, StoreError> {
        let Self { db, query, shelves, .. } = self;
        if query.filter.sought == Sought::Sessions {
            return Ok(Vec::new());
        }
        let best = listing::best(Corpus::Memories, scores, query.limit, |doc, score| {
            let Some(memory) = memory::matching(db, doc, &query.filter)? else { return Ok(None) };
            let score = score * ranking::brevity(memory.content.len());
            Ok(Some(((doc, memory), score)))
        })?;
        let mut best: Vec<_> =
            best.into_iter().map(|((doc, memory), score)| Found { doc, memory, score }).collect();
        let mut others = best.split_off(best.len().min(CHECKED_FOR_NEWER));

        let (ranges, population) = (shelves.docs(), Keywords::new(db, Corpus::Memories, shelves).population);
        let vectors = self.encoder.and_then(|encoder| {
            Some((
                Similarity::new(db, encoder.model, Corpus::Memories, &ranges),
                encoder.thresholds?.close(population),
            ))
        });
        let vectors = vectors.as_ref().map(|(similarity, close)| (similarity, *close));
        let best = Newer::new(db, &query.filter, &self.words, scores, vectors).bring_along(&best)?;
        others.retain(|other| best.iter().all(|found| found.doc != other.doc));
        Ok(best.into_iter().chain(others).map(|found| Hit::of_memory(found.memory, found.score)).collect())
    }

    fn turns(&self, scores: &Scores) -> Result<Vec<Hit>, StoreError> {
        let Self { db, query, .. } = self;
        let shelves = self.shelves.for_sessions();
        if !query.filter.admits_turns() {
            return Ok(Vec::new());
        }
        let mut found_sessions = BTreeSet::new();
        let best = listing::best(Corpus::Turns, scores, query.limit, |doc, score| {
            if query.filter.sought == Sought::Sessions && found_sessions.contains(&doc.session()) {
                return Ok(None);
            }
            let Some((session, turn)) = sessions::turn_at(db, doc)? else { return Ok(None) };
            let is_admitted = shelves.hold(doc) && query.filter.admits_turn(&session.harness, turn.at);
            // The index has no withdrawn turn, but its neighbours and its time give it a score.
            if !is_admitted || turn.kind == TurnKind::Withdrawn || self.is_filler(&turn.text) {
                return Ok(None);
            }
            found_sessions.insert(doc.session());
            let score = score * ranking::brevity(turn.text.len());
            Ok(Some(((session, turn), score)))
        })?;
        Ok(best.into_iter().map(|((session, turn), score)| Hit::of_turn(session, turn, score)).collect())
    }

    /// Such as "Understood.", which owes its score to its neighbours.
    fn is_filler(&self, said: &str) -> bool {
        let says_nothing = |term: &String| is_everyday(term) && !self.words.terms.contains(term);
        said.len() <= LONGEST_FILLER && terms::of_document(said).iter().all(says_nothing)
    }
}
