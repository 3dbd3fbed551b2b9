//! A memory may have been corrected by a later one, which the query's words need not find. So it brings along
//! the closest newer memory, if that is close.

use rusqlite::Connection;
use signet_harness::text;

use super::close::{is_settled, share_a_scope};
use super::everyday::is_everyday;
use super::words::Words;
use crate::error::StoreError;
use crate::ids::DocId;
use crate::index::{Scores, Similarity, terms};
use crate::memory::{self, Filter, Memory};

/// The newer one is sought among so many of the query's best rows, and with a model in all of their blocks.
const CANDIDATES: usize = 16;
const COMPARED_BY_WORDS: usize = 6;
/// Of the rows that are close, so many are read to find one that is newer.
const MOST_CLOSE: usize = 16;
/// Without vectors, two memories are close if they share this much of the shorter one's telling words.
const SHARED_WORDS: f32 = 0.5;
const WORDS_OF_CHANGE: [&str; 12] = [
    "now", "longer", "anymore", "instead", "moved", "switched", "migrated", "changed", "replaced", "renamed",
    "dropped", "upgraded",
];

#[derive(Clone)]
pub(super) struct Found {
    pub doc: DocId,
    pub memory: Memory,
    pub score: f32,
}

pub(super) struct Newer<'a> {
    db: &'a Connection,
    filter: &'a Filter,
    words: &'a Words<'a>,
    candidates: Vec<DocId>,
    /// The memories' vectors, and the cosine at which two are close.
    vectors: Option<(&'a Similarity<'a>, f32)>,
}

impl<'a> Newer<'a> {
    /// `scores` are those of all memories for the query.
    pub fn new(
        db: &'a Connection,
        filter: &'a Filter,
        words: &'a Words<'a>,
        scores: &Scores,
        vectors: Option<(&'a Similarity<'a>, f32)>,
    ) -> Self {
        Self { db, filter, words, candidates: scores.best(CANDIDATES), vectors }
    }

    /// Puts beside each memory its closest newer one, which shares its score. Each is listed once.
    pub fn bring_along(&self, found: &[Found]) -> Result<Vec<Found>, StoreError> {
        let (mut listed, mut in_words) = (Vec::<Found>::new(), Vec::new());
        for older in found {
            let by_meaning = self.by_meaning(older)?;
            if by_meaning.is_none() && in_words.is_empty() {
                in_words = self.candidates_in_words()?;
            }
            let closeness = by_meaning.unwrap_or_else(|| by_words(older, &in_words));
            let place_of = |listed: &[Found], doc| listed.iter().position(|other| other.doc == doc);
            let place = place_of(&listed, older.doc).unwrap_or(listed.len());
            if place == listed.len() {
                listed.push(older.clone());
            }
            let Some(newer) = self.closest_newer(older, &closeness)? else { continue };
            if let Some(newer_place) = place_of(&listed, newer.doc) {
                if older.memory.pinned && newer_place < place {
                    listed[place].score = listed[newer_place].score;
                    listed[newer_place..=place].rotate_right(1);
                }
                continue;
            }
            let older_leads = self.older_leads(&older.memory, &newer.memory);
            listed.insert(place + usize::from(older_leads), Found { score: listed[place].score, ..newer });
        }
        Ok(listed)
    }

    /// A word that only the older has is what tells two like facts apart, unless the newer is plainly its correction.
    fn older_leads(&self, older: &Memory, newer: &Memory) -> bool {
        let own_terms = self.words.only_in(&older.searchable_text(), &newer.searchable_text());
        let (names, is_corrected) = (self.words.names(), tells_of_a_change(&newer.content));
        older.pinned
            || own_terms.into_iter().any(|term| names.contains(term) || !(is_corrected || is_everyday(term)))
    }

    /// The close rows; `None` if the memory has no vector.
    fn by_meaning(&self, older: &Found) -> Result<Option<Scores>, StoreError> {
        let Some((vectors, close)) = self.vectors else { return Ok(None) };
        let Some(vector) = vectors.vector_of(older.doc)? else { return Ok(None) };
        let mut cosines = vectors.of_rows(&vector, &self.candidates)?;
        cosines.0.retain(|(_, cosine)| *cosine >= close);
        Ok(Some(cosines))
    }

    fn candidates_in_words(&self) -> Result<Vec<(DocId, Vec<String>)>, StoreError> {
        let mut candidates = Vec::new();
        for doc in self.candidates.iter().take(COMPARED_BY_WORDS) {
            let memory = memory::matching(self.db, *doc, self.filter)?;
            candidates.extend(memory.map(|memory| (*doc, telling_terms(&memory))));
        }
        Ok(candidates)
    }

    fn closest_newer(&self, older: &Found, closeness: &Scores) -> Result<Option<Found>, StoreError> {
        for doc in closeness.best(MOST_CLOSE) {
            if let Some(memory) = memory::matching(self.db, doc, self.filter)?
                && (memory.created_at, doc) > (older.memory.created_at, older.doc)
                && share_a_scope(&older.memory, &memory)
                && !is_settled(self.db, &older.memory, &memory)?
            {
                return Ok(Some(Found { doc, memory, score: older.score }));
            }
        }
        Ok(None)
    }
}

fn tells_of_a_change(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric());
    words.any(|word| WORDS_OF_CHANGE.iter().any(|cue| cue.eq_ignore_ascii_case(word)))
}

fn by_words(older: &Found, candidates: &[(DocId, Vec<String>)]) -> Scores {
    let own = telling_terms(&older.memory);
    let overlaps = candidates.iter().map(|(doc, terms)| {
        let shared = terms.iter().filter(|term| own.binary_search(term).is_ok()).count();
        (*doc, shared as f32 / own.len().min(terms.len()).max(2) as f32)
    });
    Scores::sum(overlaps.filter(|(_, overlap)| *overlap >= SHARED_WORDS))
}

/// In order. A memory says what it is about early.
fn telling_terms(memory: &Memory) -> Vec<String> {
    let mut terms = terms::of_query(text::cut(&memory.content, 400));
    terms.retain(|term| !is_everyday(term));
    terms
}
