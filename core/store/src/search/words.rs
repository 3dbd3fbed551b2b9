//! The words of a query or a prompt, and the rows that hold each.

use std::cmp::Reverse;

use super::everyday::is_everyday;
use super::{literals, variants};
use crate::error::StoreError;
use crate::index::{Keywords, Postings, terms};

const MOST_LITERALS: usize = 4;
/// Reading a row's text costs about as much as so many postings.
const COST_OF_A_ROW: usize = 50;
/// In a query of so few terms, each may be the start of a word even if it is a word itself.
const FEW_TERMS: usize = 2;
/// Looking for variants takes time. A text with more terms, or with fewer than one in so many unknown, is found by
/// those that are spelt right.
const MANY_TERMS: usize = 16;
const ONE_UNKNOWN_IN: usize = 4;
const MOST_UNKNOWN: usize = 6;

pub(super) struct Words<'a> {
    text: &'a str,
    pub terms: Vec<String>,
    literals: Vec<String>,
}

impl<'a> Words<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut literals: Vec<_> = literals::of(text).take(MOST_LITERALS).collect();
        literals.sort_unstable();
        literals.dedup();
        Self { text, terms: terms::of_query(text), literals }
    }

    pub fn are_all_everyday(&self) -> bool {
        self.terms.iter().all(|term| is_everyday(term))
    }

    /// A list for each term and literal. `budget` is about the most postings that are read.
    pub fn postings(&self, keywords: &Keywords, budget: usize) -> Result<Vec<Postings>, StoreError> {
        if keywords.population == 0 {
            return Ok(Vec::new());
        }
        let mut lists = keywords.postings(self.terms.clone(), budget)?;
        if self.terms.len() <= MANY_TERMS {
            self.add_variants(keywords, &mut lists, budget / MOST_UNKNOWN)?;
        }
        for literal in &self.literals {
            lists.push(literals::postings(keywords, literal, budget / COST_OF_A_ROW)?);
        }
        Ok(lists)
    }

    fn add_variants(
        &self,
        keywords: &Keywords,
        lists: &mut [Postings],
        budget: usize,
    ) -> Result<(), StoreError> {
        let is_short = self.terms.len() <= FEW_TERMS;
        let mut open: Vec<_> = lists.iter_mut().filter(|list| is_short || list.docs.is_empty()).collect();
        open.retain(|list| {
            self.terms.len() == 1 || !(self.is_compound(&list.term) || is_everyday(&list.term))
        });
        if open.len() * ONE_UNKNOWN_IN < self.terms.len() {
            return Ok(());
        }
        open.sort_by_key(|list| Reverse(list.term.len()));
        for list in open.into_iter().take(MOST_UNKNOWN) {
            let mut found = Vec::new();
            if list.docs.is_empty() {
                found = variants::of_unknown(keywords, &list.term)?;
            }
            if found.is_empty() && is_short {
                found = variants::longer(keywords, &list.term)?;
            }
            list.near = keywords.holding_any(&found, budget)?;
            list.near.retain(|doc| list.docs.binary_search(doc).is_err());
        }
        Ok(())
    }

    /// An identifier as a whole, whose parts are looked for anyway.
    fn is_compound(&self, term: &str) -> bool {
        self.terms.iter().any(|part| part != term && part.len() > 1 && term.starts_with(part.as_str()))
    }

    /// The terms and literals of these words that `text` has and `other` lacks.
    pub fn only_in(&self, text: &str, other: &str) -> Vec<&String> {
        let all_of = |text: &str| [terms::of_document(text), literals::of(text).collect()].concat();
        let (held, held_by_other) = (all_of(text), all_of(other));
        let own = self.terms.iter().chain(&self.literals);
        own.filter(|term| held.contains(term) && !held_by_other.contains(term)).collect()
    }

    /// The terms of names, numbers and identifiers. A query of one word asks for that very word too.
    pub fn names(&self) -> Vec<String> {
        let written: Vec<_> = self.text.split_whitespace().collect();
        let mut names = self.literals.clone();
        for (place, word) in written.iter().enumerate() {
            let opens_sentence = place == 0 || written[place - 1].ends_with(['.', '?', '!']);
            let is_name = word.chars().skip(opens_sentence.into()).any(char::is_uppercase);
            let is_code =
                word.trim_end_matches('.').contains(|c: char| c.is_ascii_digit() || "_`\"/.".contains(c));
            if is_name || is_code || written.len() == 1 {
                names.extend(terms::of_query(word));
            }
        }
        names
    }
}
