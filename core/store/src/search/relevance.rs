//! Which memories a prompt calls for, if any. A search ranks; this must also know when to say nothing.
//!
//! Each word that a prompt shares with a memory is evidence, worth one if it is rare in the store and no
//! everyday word. A memory is recalled on enough evidence, or on less where that is most of the prompt.

use std::collections::HashSet;

use rusqlite::Connection;
use signet_harness::text;

use super::ranking;
use crate::error::StoreError;
use crate::index::{Corpus, Keywords, Postings, Scores, terms};
use crate::memory::{self, Filter, Memory};
use crate::shelf::View;
use crate::store::Store;

const LONGEST_PROMPT: usize = 4_000;
const BUDGET: usize = 15_000;
const CANDIDATES: usize = 24;

/// What a word of any conversation about code is worth. A small store cannot tell these by their counts.
const EVERYDAY: f32 = 0.3;
/// A small store is judged as part of one this much larger, in which its words do not occur.
const UNSEEN_MEMORIES: f32 = 60.0;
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
/// The share of the best memory's evidence that another needs to come along.
const RUNNER_UP: f32 = 0.7;

/// The memories that bear on `prompt`, best first.
pub fn relevant(store: &Store, view: &View, prompt: &str) -> Result<Vec<Memory>, StoreError> {
    store.read(|db| relevant_in(db, view, prompt))
}

fn relevant_in(db: &Connection, view: &View, prompt: &str) -> Result<Vec<Memory>, StoreError> {
    let shelves = view.shelves(db)?;
    let keywords = Keywords::new(db, Corpus::Memories, &shelves);
    if keywords.population == 0 {
        return Ok(Vec::new());
    }
    let everyday: HashSet<_> = terms::of_query(include_str!("everyday.txt")).into_iter().collect();
    let terms = terms::of_query(text::cut(prompt, LONGEST_PROMPT));
    if terms.iter().all(|term| everyday.contains(term)) {
        return Ok(Vec::new());
    }
    let lists = keywords.postings(terms, BUDGET)?;
    let worth = |list: &Postings| {
        let one_in = (keywords.population as f32 + UNSEEN_MEMORIES) / list.docs.len().max(1) as f32;
        let kind = match &list.term {
            term if everyday.contains(term) || term.len() == 1 || term.parse::<u8>().is_ok() => EVERYDAY,
            // A word of these scripts makes two or three overlapping terms.
            term if term.starts_with(terms::is_unspaced) => 0.6,
            _ => 1.0,
        };
        // A word that no memory holds speaks of another topic, but a store of a few lacks nearly every word.
        let weight = if list.docs.is_empty() {
            (keywords.population as f32 / UNSEEN_MEMORIES).max(0.5)
        } else {
            one_in.log(RARE)
        };
        kind * weight.min(1.0)
    };
    let weighted: Vec<_> = lists.iter().map(|list| (list, worth(list))).collect();
    let whole: f32 = weighted.iter().map(|(_, worth)| worth).sum();
    let enough = ENOUGH * (whole / SHORT_PROMPT).max(1.0).powf(0.4);
    let needed = enough.min((whole * MOST_OF_THE_PROMPT).max(LEAST));

    let evidence =
        Scores::sum(weighted.iter().flat_map(|(list, worth)| list.docs.iter().map(|doc| (*doc, *worth))));
    let mut found = Vec::new();
    for (doc, evidence) in
        evidence.best_first().take_while(|(_, it)| it * (1.0 + SUBJECT) >= needed).take(CANDIDATES)
    {
        let Some(memory) = memory::matching(db, doc, &Filter::default())? else { continue };
        let subject = subject(&memory);
        let on_subject: f32 =
            weighted.iter().filter(|(list, _)| subject.contains(&list.term)).map(|(_, worth)| worth).sum();
        found.push(((evidence + SUBJECT * on_subject) * ranking::brevity(memory.content.len()), memory));
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let bar = found.first().map_or(0.0, |(best, _)| best * RUNNER_UP).max(needed);
    Ok(found.into_iter().filter(|(evidence, _)| *evidence >= bar).map(|(_, memory)| memory).collect())
}

/// What a memory is about: its tags, and the words that it opens with.
fn subject(memory: &Memory) -> Vec<String> {
    let words =
        memory.content.split_whitespace().take(SUBJECT_WORDS).chain(memory.tags.iter().map(String::as_str));
    terms::of_document(text::cut(&words.collect::<Vec<_>>().join(" "), 200))
}
