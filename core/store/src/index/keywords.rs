//! Reading posting lists, at a cost that is bounded however long the query and however large the store.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::hash_map::{Entry, HashMap};
use std::ops::RangeInclusive;

use rusqlite::{Connection, params};

use super::corpus::Corpus;
use super::terms;
use crate::error::StoreError;
use crate::ids::DocId;
use crate::shelf::Shelves;
use crate::sql;

/// Of a longer query the longest terms are taken, since long words tend to be rare.
const MOST_TERMS: usize = 48;
/// So much of each list is read to tell the rare terms from the common ones.
const SAMPLE: usize = 64;
/// With more shelves than this, one pass over all is cheaper than one for each.
const MOST_RANGES: usize = 4;

/// A term and the visible rows that hold it, in order.
pub(crate) struct Postings {
    pub term: String,
    pub docs: Vec<DocId>,
    /// The other rows that hold a variant of it, such as a near spelling.
    pub near: Vec<DocId>,
}

impl Postings {
    /// What a variant counts for, beside the term itself.
    const NEAR: f32 = 0.7;

    pub fn new(term: String, docs: Vec<DocId>) -> Self {
        Self { term, docs, near: Vec::new() }
    }

    /// Each row, and how well it matches, up to one.
    pub fn matches(&self) -> impl Iterator<Item = (DocId, f32)> {
        self.docs.iter().map(|doc| (*doc, 1.0)).chain(self.near.iter().map(|doc| (*doc, Self::NEAR)))
    }

    /// How many rows hold the term, or failing that its variants.
    pub fn frequency(&self) -> usize {
        if self.docs.is_empty() { self.near.len() } else { self.docs.len() }
    }
}

pub(crate) struct Keywords<'a> {
    db: &'a Connection,
    pub corpus: Corpus,
    shelves: &'a Shelves,
    ranges: Vec<RangeInclusive<DocId>>,
    only: Option<&'a [RangeInclusive<DocId>]>,
    /// How many rows are visible.
    pub population: u32,
    cache: Option<RefCell<HashMap<Reading, Vec<DocId>>>>,
}

/// A term, the first row to read, and how many at most.
type Reading = (String, DocId, usize);

impl<'a> Keywords<'a> {
    pub fn new(db: &'a Connection, corpus: Corpus, shelves: &'a Shelves) -> Self {
        let stocked = || shelves.0.iter().filter(|shelf| corpus.count_on(shelf) > 0);
        let mut ranges: Vec<_> = stocked().map(|shelf| shelf.id.docs()).collect();
        if ranges.len() > MOST_RANGES {
            ranges = vec![DocId::ALL];
        }
        Self {
            db,
            corpus,
            shelves,
            ranges,
            only: None,
            cache: None,
            population: stocked().map(|shelf| corpus.count_on(shelf)).sum(),
        }
    }

    /// For thousands of queries within one transaction, which share most of their words.
    pub fn caching(self) -> Self {
        Self { cache: Some(RefCell::default()), ..self }
    }

    /// Narrows the rows to these ranges, which are in order and hold `population` of them.
    pub fn within(mut self, ranges: &'a [RangeInclusive<DocId>], population: u32) -> Self {
        self.ranges.clear();
        for on_one_shelf in ranges.chunk_by(|a, b| a.start().shelf() == b.start().shelf()) {
            self.ranges.push(*on_one_shelf[0].start()..=*on_one_shelf[on_one_shelf.len() - 1].end());
        }
        Self { only: Some(ranges), population, ..self }
    }

    /// Whole lists, the rarest first, until `budget` rows have been read. The terms that are left out
    /// are the commonest, which say the least.
    pub fn postings(&self, mut terms: Vec<String>, budget: usize) -> Result<Vec<Postings>, StoreError> {
        terms.sort_by_key(|term| Reverse(term.len()));
        terms.truncate(MOST_TERMS);
        let (mut whole, mut sampled) = (Vec::new(), Vec::new());
        for term in terms {
            let docs = self.read(&term, DocId::default(), SAMPLE)?;
            if docs.len() < SAMPLE { &mut whole } else { &mut sampled }.push(Postings::new(term, docs));
        }
        // The rarer a term, the further its sample reached.
        sampled.sort_by_key(|list| Reverse(list.docs.last().copied()));
        let mut spent = 0;
        for mut list in sampled {
            if spent > budget {
                break;
            }
            let from = list.docs.last().map_or(DocId::default(), |doc| doc.plus(1));
            list.docs.extend(self.read(&list.term, from, u32::MAX as usize)?);
            spent += list.docs.len();
            whole.push(list);
        }
        whole.iter_mut().for_each(|list| list.docs.retain(|doc| self.is_visible(*doc)));
        Ok(whole)
    }

    /// The visible rows that hold every one of `terms`.
    pub fn holding_all(&self, terms: &[String]) -> Result<Vec<DocId>, StoreError> {
        if terms.is_empty() {
            return Ok(Vec::new());
        }
        let mut docs = self.read(&terms.join("\" AND \""), DocId::default(), u32::MAX as usize)?;
        docs.retain(|doc| self.is_visible(*doc));
        Ok(docs)
    }

    /// The visible rows that hold any of `terms`, of which about `budget` are read.
    pub fn holding_any(&self, terms: &[String], budget: usize) -> Result<Vec<DocId>, StoreError> {
        if terms.is_empty() {
            return Ok(Vec::new());
        }
        let mut docs = self.read(&terms.join("\" OR \""), DocId::default(), budget)?;
        docs.retain(|doc| self.is_visible(*doc));
        Ok(docs)
    }

    /// The first `limit` terms that go on from `start`. They are of the whole store, and so never to be shown.
    pub fn terms_after(&self, start: &str, limit: u32) -> Result<Vec<String>, StoreError> {
        let sql = format!(
            "SELECT term FROM {}_vocabulary WHERE term >= ? AND term <= ? LIMIT ?",
            self.corpus.name()
        );
        // No character of a term comes before `0`.
        let values = params![format!("{start}0"), format!("{start}{}", char::MAX), limit];
        sql::rows(self.db, &sql, values, |row| row.get(0))
    }

    /// How many rows the index has, visible or not.
    pub fn size(&self) -> Result<u32, StoreError> {
        let sql = format!("SELECT coalesce(sum({}), 0) FROM shelves", self.corpus.name());
        Ok(sql::row(self.db, &sql, [], |row| row.get(0))?.unwrap_or_default())
    }

    pub fn text_of(&self, doc: DocId) -> Result<String, StoreError> {
        let sql = format!("SELECT {} FROM {} WHERE doc = ?", self.corpus.text_column(), self.corpus.name());
        Ok(sql::row(self.db, &sql, [doc], |row| row.get(0))?.unwrap_or_default())
    }

    /// BM25's inverse document frequency.
    pub fn rarity(&self, list: &Postings) -> f32 {
        let frequency = list.frequency() as f32;
        // A narrowed population leaves out work, and so may be the smaller.
        ((frequency.max(self.population as f32) + 1.0) / (frequency + 0.5)).ln()
    }

    fn is_visible(&self, doc: DocId) -> bool {
        match self.only {
            Some(ranges) => ranges
                .get(ranges.partition_point(|range| *range.end() < doc))
                .is_some_and(|range| range.contains(&doc)),
            None => self.shelves.hold(doc),
        }
    }

    fn read(&self, term: &str, from: DocId, limit: usize) -> Result<Vec<DocId>, StoreError> {
        let Some(cache) = &self.cache else { return self.read_index(term, from, limit) };
        Ok(match cache.borrow_mut().entry((term.into(), from, limit)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(unknown) => unknown.insert(self.read_index(term, from, limit)?).clone(),
        })
    }

    fn read_index(&self, term: &str, from: DocId, limit: usize) -> Result<Vec<DocId>, StoreError> {
        let sql = format!(
            "SELECT rowid FROM {0}_terms WHERE {0}_terms MATCH ? AND rowid BETWEEN ? AND ?",
            self.corpus.name()
        );
        let (mut statement, mut docs) = (self.db.prepare_cached(&sql)?, Vec::new());
        for range in self.ranges.iter().filter(|range| *range.end() >= from) {
            if docs.len() < limit {
                let values = params![format!("\"{term}\""), from.max(*range.start()), range.end()];
                for doc in statement.query_map(values, |row| row.get(0))?.take(limit - docs.len()) {
                    docs.push(doc?);
                }
            }
        }
        Ok(docs)
    }
}

/// The visible rows that hold every word of `phrase`, in any order.
pub(crate) fn holding(
    db: &Connection,
    corpus: Corpus,
    shelves: &Shelves,
    phrase: &str,
) -> Result<Vec<DocId>, StoreError> {
    Keywords::new(db, corpus, shelves).holding_all(&terms::of_query(phrase))
}
