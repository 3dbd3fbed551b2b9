//! Memories that speak of the same thing, of which one may have outdated the other. Nothing here changes one.

use std::collections::HashSet;

use rusqlite::Connection;
use serde::Serialize;

use super::everyday::{UNSEEN_MEMORIES, significance};
use super::meaning::Thresholds;
use crate::error::StoreError;
use crate::ids::{DocId, MemoryId};
use crate::index::models::ModelNumber;
use crate::index::{Corpus, Keywords, Postings, Scores, Similarity, terms};
use crate::memory::{self, Filter, Memory, MemoryError};
use crate::shelf::{Shelves, View};
use crate::sql::{self, Page, fingerprint};
use crate::store::Store;

const MOST_CLOSE: usize = 3;
/// A review compares so many of the newest memories with all the others.
pub const REVIEWED: u32 = 2_000;
const BUDGET: usize = 15_000;
/// By keywords: the share of a memory's words, weighted by rarity, that a close one has too.
const SHARED_WORDS: f32 = 0.25;
/// What sharing those words adds to a cosine.
const WORDS_BESIDE_MEANING: f32 = 0.1;

/// A model whose cosines say whether two memories are close.
#[derive(Debug, Clone, Copy)]
pub struct Closeness {
    pub model: ModelNumber,
    pub thresholds: Thresholds,
}

#[derive(Debug, Serialize)]
pub struct Pair {
    /// From 0 to 1.
    pub closeness: f32,
    pub older: Memory,
    pub newer: Memory,
}

/// Up to three live memories that are close to this one, the closest first.
pub fn close_to(
    store: &Store,
    view: &View,
    id: &MemoryId,
    by: Option<Closeness>,
) -> Result<Vec<Memory>, MemoryError> {
    store.open()?.read(|db| {
        let shelves = view.shelves(db)?;
        let (doc, memory) = memory::find(db, &View::everything(), id)?;
        let close = Comparer::new(db, &shelves, by).close_to(doc, &memory)?;
        Ok(close.into_iter().map(|(_, other)| other).collect())
    })
}

/// The close pairs that the user has not settled, the closest first. One of each is among the newest that `filter` admits.
pub fn close_pairs(
    store: &Store,
    view: &View,
    filter: &Filter,
    by: Option<Closeness>,
) -> Result<Vec<Pair>, MemoryError> {
    let newest = memory::list(store, view, filter, Page::first(REVIEWED))?.memories;
    let Some(database) = store.existing()? else { return Ok(Vec::new()) };
    database.read(|db| {
        let shelves = view.shelves(db)?;
        let mut comparer = Comparer::new(db, &shelves, by);
        comparer.keywords = comparer.keywords.caching();
        let (mut pairs, mut seen) = (Vec::new(), HashSet::new());
        for memory in newest {
            let Some(doc) =
                sql::row(db, "SELECT doc FROM memories WHERE id = ?", [&memory.id], |row| row.get(0))?
            else {
                continue;
            };
            for (closeness, other) in comparer.close_to(doc, &memory)? {
                // The newest come first, which decides between two of one time.
                let (older, newer) = if other.updated_at <= memory.updated_at {
                    (other, memory.clone())
                } else {
                    (memory.clone(), other)
                };
                if seen
                    .insert((older.id.clone().min(newer.id.clone()), older.id.clone().max(newer.id.clone())))
                {
                    pairs.push(Pair { closeness, older, newer });
                }
            }
        }
        pairs.sort_by(|a, b| b.closeness.total_cmp(&a.closeness));
        Ok(pairs)
    })
}

/// Notes that both memories hold. They are close again once either is reworded.
pub fn keep_both(store: &Store, view: &View, ids: [&MemoryId; 2]) -> Result<(), MemoryError> {
    let (first, second) = (memory::get(store, view, ids[0])?, memory::get(store, view, ids[1])?);
    let sql = "INSERT OR IGNORE INTO settled_pairs (fingerprint) VALUES (?)";
    Ok(store.open()?.write_durably(|db| sql::run(db, sql, [pair_fingerprint(&first, &second)]).map(drop))?)
}

/// Two projects may well do one thing in two ways, so neither's memory outdates the other's.
pub(super) fn share_a_scope(a: &Memory, b: &Memory) -> bool {
    a.project.is_none() || b.project.is_none() || a.project == b.project
}

/// Whether the user has said that both hold.
pub(super) fn is_settled(db: &Connection, a: &Memory, b: &Memory) -> Result<bool, StoreError> {
    let sql = "SELECT 1 FROM settled_pairs WHERE fingerprint = ?";
    Ok(sql::row(db, sql, [pair_fingerprint(a, b)], |_| Ok(()))?.is_some())
}

fn pair_fingerprint(a: &Memory, b: &Memory) -> i64 {
    let mut texts = [a.content.as_str(), b.content.as_str()];
    texts.sort_unstable();
    fingerprint(texts)
}

struct Comparer<'a> {
    db: &'a Connection,
    shelves: &'a Shelves,
    keywords: Keywords<'a>,
    by: Option<Closeness>,
}

impl<'a> Comparer<'a> {
    fn new(db: &'a Connection, shelves: &'a Shelves, by: Option<Closeness>) -> Self {
        Self { db, shelves, keywords: Keywords::new(db, Corpus::Memories, shelves), by }
    }

    fn close_to(&self, doc: DocId, memory: &Memory) -> Result<Vec<(f32, Memory)>, StoreError> {
        let mut close = Vec::new();
        for (other_doc, closeness) in
            self.scores(doc, memory)?.best_first().filter(|(other, _)| *other != doc)
        {
            let Some(other) = memory::matching(self.db, other_doc, &Filter::default())? else { continue };
            if share_a_scope(memory, &other) && !is_settled(self.db, memory, &other)? {
                close.push((closeness.min(1.0), other));
            }
            if close.len() == MOST_CLOSE {
                break;
            }
        }
        Ok(close)
    }

    /// Those that are close enough. Where either has no vector, their words decide.
    fn scores(&self, doc: DocId, memory: &Memory) -> Result<Scores, StoreError> {
        let mut by_words = self.shared_words(memory)?;
        by_words.0.retain(|(_, share)| *share >= SHARED_WORDS);
        let Some(Closeness { model, thresholds }) = self.by else { return Ok(by_words) };
        let least_cosine = thresholds.close(self.keywords.population);
        let ranges = self.shelves.docs();
        let similarity = Similarity::new(self.db, model, Corpus::Memories, &ranges);
        let Some(vector) = similarity.vector_of(doc)? else { return Ok(by_words) };

        let cosines = similarity.of_nearest(&vector, by_words.0.iter().map(|(doc, _)| *doc))?.cosines;
        let with_words = |(doc, cosine): &(DocId, f32)| {
            (*doc, cosine + if by_words.get(*doc).is_some() { WORDS_BESIDE_MEANING } else { 0.0 })
        };
        let by_meaning = cosines.0.iter().map(with_words).filter(|(_, closeness)| *closeness >= least_cosine);
        let unembedded = by_words.0.iter().copied().filter(|(doc, _)| cosines.get(*doc).is_none());
        Ok(Scores::sum(by_meaning.chain(unembedded)))
    }

    fn shared_words(&self, memory: &Memory) -> Result<Scores, StoreError> {
        let lists = self.keywords.postings(terms::of_query(&memory.content), BUDGET)?;
        let weight = |list: &Postings| {
            let rarity =
                ((self.keywords.population as f32 + UNSEEN_MEMORIES) / list.docs.len().max(1) as f32).ln();
            rarity * significance(&list.term)
        };
        let whole: f32 = lists.iter().map(weight).sum();
        let mut shares = Vec::new();
        for list in &lists {
            let share = weight(list) / whole;
            shares.extend(list.docs.iter().map(|doc| (*doc, share)));
        }
        Ok(Scores::sum(shares))
    }
}
