//! What a prompt calls for, if anything. A search ranks; this must also know when to say nothing.

use rusqlite::Connection;
use signet_harness::text;

use super::meaning::{self, Encoder};
use super::newer::Newer;
use super::pointers::Candidates;
use super::relevance::Evidence;
use super::words::Words;
use crate::error::StoreError;
use crate::ids::SessionId;
use crate::index::{Corpus, Keywords, Scores, Similarity};
use crate::memory::{Filter, Memory};
use crate::sessions::Session;
use crate::shelf::View;
use crate::store::Store;

const LONGEST_PROMPT: usize = 4_000;
const MOST_MEMORIES: usize = 4;
/// A memory that is near enough to be recalled stands out by its signs too, so few blocks need be read.
const NEAREST_BLOCKS: usize = 24;

pub struct Prompt<'a> {
    pub text: &'a str,
    pub view: View,
    /// The session in which it is asked.
    pub session: Option<SessionId>,
}

/// Each list has the best first.
#[derive(Debug, Default)]
pub struct Relevant {
    pub memories: Vec<Memory>,
    pub sessions: Vec<Session>,
}

/// It goes by meaning too if there is an `encoder` with thresholds.
pub fn relevant(store: &Store, prompt: &Prompt, encoder: Option<Encoder>) -> Result<Relevant, StoreError> {
    store.read(|db| relevant_in(db, prompt, encoder.filter(|encoder| encoder.thresholds.is_some())))
}

fn relevant_in(db: &Connection, prompt: &Prompt, encoder: Option<Encoder>) -> Result<Relevant, StoreError> {
    let shelves = prompt.view.shelves(db)?;
    let session_shelves = shelves.for_sessions();
    let memories = Keywords::new(db, Corpus::Memories, &shelves);
    let turns = Keywords::new(db, Corpus::Turns, &session_shelves);
    let text = text::cut(prompt.text, LONGEST_PROMPT);
    let words = Words::of(text);
    if memories.population + turns.population == 0 || words.are_all_everyday() {
        return Ok(Relevant::default());
    }
    let (vector, by_words) = meaning::embed_during(encoder, text, || {
        let candidates = Candidates::find(db, &turns, &words, prompt.session.as_ref())?;
        Ok::<_, StoreError>((Evidence::gather(&memories, &words)?, candidates))
    });
    let (mut evidence, candidates) = by_words?;

    let ranges = shelves.docs();
    let (mut turn_cosines, mut vectors) = (Scores::default(), None);
    if let Some((Encoder { model, thresholds: Some(thresholds), .. }, vector)) = encoder.zip(vector) {
        turn_cosines = Similarity::new(db, model, Corpus::Turns, &[]).of_rows(&vector, &candidates.docs())?;
        let similarity = Similarity::new(db, model, Corpus::Memories, &ranges).reading(NEAREST_BLOCKS);
        let cosines = similarity.of_nearest(&vector, evidence.candidates())?.cosines;
        evidence.add_meaning(cosines, thresholds.relevant(memories.population));
        vectors = Some((similarity, thresholds.close(memories.population)));
    }

    let mut found = evidence.memories(db)?;
    if !found.is_empty() {
        found.truncate(MOST_MEMORIES);
        let vectors = vectors.as_ref().map(|(similarity, close)| (similarity, *close));
        found =
            Newer::new(db, &Filter::default(), &words, &evidence.of_all(), vectors).bring_along(&found)?;
    }
    Ok(Relevant {
        memories: found.into_iter().take(MOST_MEMORIES).map(|found| found.memory).collect(),
        sessions: candidates.sessions(db, &turns, &turn_cosines)?,
    })
}
