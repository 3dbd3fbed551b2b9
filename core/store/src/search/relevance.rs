//! Which memories bear on a prompt, by its words or by its meaning.
//!
//! Each word that a prompt shares with a memory is evidence, worth one if it is rare in the store and no
//! everyday word. A memory is recalled on enough evidence, or on less where that is most of the prompt.
//! With a model, a high cosine suffices too, and a low one shows that shared words are an accident.

use rusqlite::Connection;
use signet_harness::text;

use super::everyday::{UNSEEN_MEMORIES, significance};
use super::newer::Found;
use super::ranking;
use super::words::Words;
use crate::error::StoreError;
use crate::ids::DocId;
use crate::index::{Keywords, Postings, Scores, terms};
use crate::memory::{self, Filter, Memory};

const BUDGET: usize = 15_000;
const CANDIDATES: usize = 24;

/// A word that one memory in so many holds is as telling as a word can be.
const RARE: f32 = 60.0;
/// The evidence that suffices in a short prompt. A longer one shares more words by chance.
const ENOUGH: f32 = 1.55;
const SHORT_PROMPT: f32 = 6.0;
/// The least evidence, and the share of the prompt that it must then be.
const LEAST: f32 = 0.8;
const MOST_OF_THE_PROMPT: f32 = 0.45;
/// How much more a word counts for in a memory's subject.
const SUBJECT: f32 = 0.5;
const SUBJECT_WORDS: usize = 3;
/// The share of the best memory's strength that another needs to come along.
const RUNNER_UP: f32 = 0.7;
/// The share of the cosine's threshold that enough words make up for. Fewer words make up for far less.
const WORDS: f32 = 0.35;

pub(super) struct Evidence {
    /// Each of the prompt's terms, and what it is worth.
    worths: Vec<(String, f32)>,
    by_words: Scores,
    needed: f32,
    /// As multiples of the cosine that suffices.
    by_meaning: Scores,
}

impl Evidence {
    pub fn gather(keywords: &Keywords, words: &Words) -> Result<Self, StoreError> {
        let lists = words.postings(keywords, BUDGET)?;
        let weighted: Vec<_> = lists.iter().map(|list| (list, worth(list, keywords.population))).collect();
        let whole: f32 = weighted.iter().map(|(_, worth)| worth).sum();
        let enough = ENOUGH * (whole / SHORT_PROMPT).max(1.0).powf(0.4);
        let shared = weighted
            .iter()
            .flat_map(|(list, worth)| list.matches().map(move |(doc, fit)| (doc, worth * fit)));
        Ok(Self {
            by_words: Scores::sum(shared),
            worths: weighted.iter().map(|(list, worth)| (list.term.clone(), *worth)).collect(),
            needed: enough.min((whole * MOST_OF_THE_PROMPT).max(LEAST)),
            by_meaning: Scores::default(),
        })
    }

    /// The memories whose words may suffice.
    pub fn candidates(&self) -> Vec<DocId> {
        let may_suffice = |(_, evidence): &(DocId, f32)| evidence * (1.0 + SUBJECT) >= self.needed;
        self.by_words.best_first().take_while(may_suffice).take(CANDIDATES).map(|(doc, _)| doc).collect()
    }

    pub fn add_meaning(&mut self, mut cosines: Scores, threshold: f32) {
        cosines.rescale(|cosine| cosine / threshold);
        self.by_meaning = cosines;
    }

    /// A rough score for each memory that has anything to do with the prompt.
    pub fn of_all(&self) -> Scores {
        let by_words = self.by_words.0.iter().map(|(doc, evidence)| (*doc, WORDS * evidence / self.needed));
        Scores::sum(by_words.chain(self.by_meaning.0.iter().copied()))
    }

    /// Those that bear on the prompt, best first.
    pub fn memories(&self, db: &Connection) -> Result<Vec<Found>, StoreError> {
        let near = self.by_meaning.best_first().take_while(|(_, meaning)| *meaning >= 1.0 - WORDS);
        let mut docs = self.candidates();
        docs.extend(near.take(CANDIDATES).map(|(doc, _)| doc));
        docs.sort_unstable_by(|a, b| b.cmp(a));
        docs.dedup();
        let mut found = Vec::new();
        for doc in docs {
            let Some(memory) = memory::matching(db, doc, &Filter::default())? else { continue };
            found.push(Found { doc, score: self.strength(doc, &memory), memory });
        }
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        let bar = found.first().map_or(0.0, |best| best.score * RUNNER_UP).max(1.0);
        found.retain(|found| found.score >= bar);
        Ok(found)
    }

    /// One suffices.
    fn strength(&self, doc: DocId, memory: &Memory) -> f32 {
        let subject = subject(memory);
        let on_subject: f32 =
            self.worths.iter().filter(|(term, _)| subject.contains(term)).map(|(_, worth)| worth).sum();
        let evidence = self.by_words.get(doc).unwrap_or_default() + SUBJECT * on_subject;
        let words = evidence * ranking::brevity(memory.content.len()) / self.needed;
        match self.by_meaning.get(doc) {
            Some(meaning) => meaning + WORDS * words * words.min(1.0).powi(2),
            None => words,
        }
    }
}

fn worth(list: &Postings, population: u32) -> f32 {
    let weight = match list.frequency() {
        // A word that no memory holds speaks of another topic, but a store of a few lacks nearly every word.
        0 => (population as f32 / UNSEEN_MEMORIES).max(0.5),
        frequency => ((population as f32 + UNSEEN_MEMORIES) / frequency as f32).log(RARE),
    };
    let kind = match &list.term {
        // A word of these scripts makes two or three overlapping terms.
        term if term.starts_with(terms::is_unspaced) => 0.6,
        term => significance(term),
    };
    kind * weight.min(1.0)
}

/// What a memory is about: its tags, and the words that it opens with.
fn subject(memory: &Memory) -> Vec<String> {
    let words =
        memory.content.split_whitespace().take(SUBJECT_WORDS).chain(memory.tags.iter().map(String::as_str));
    terms::of_document(text::cut(&words.collect::<Vec<_>>().join(" "), 200))
}
