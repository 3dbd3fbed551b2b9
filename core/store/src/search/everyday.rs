//! The words of any conversation about code. A small store cannot tell these by their counts.

use std::sync::LazyLock;

use crate::index::terms;

/// In alphabetical order.
static WORDS: LazyLock<Vec<&str>> =
    LazyLock::new(|| include_str!("everyday.txt").split_ascii_whitespace().collect());

/// A small store is judged as part of one this much larger, in which its words do not occur.
pub(super) const UNSEEN_MEMORIES: f32 = 60.0;

/// What it tells that two texts share a term, beside another that is as rare.
pub(super) fn significance(term: &str) -> f32 {
    if is_everyday(term) || term.len() == 1 || term.parse::<u8>().is_ok() { 0.3 } else { 1.0 }
}

/// Stemming the whole list would take a tenth of a hook, so only the words that could give `term` are stemmed.
pub(super) fn is_everyday(term: &str) -> bool {
    // A stem is the start of its word but for the last letter, as `appli` is of `apply`.
    let start = &term[..term.floor_char_boundary(term.len().saturating_sub(1).max(1))];
    let candidates = WORDS[WORDS.partition_point(|word| *word < start)..].iter();
    let mut candidates = candidates.take_while(|word| !start.is_empty() && word.starts_with(start));
    candidates.any(|word| terms::of_query(word) == [term])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_word_of_the_list_is_found_by_its_term_and_no_other_is() {
        assert!(WORDS.is_sorted());
        let mut missed = terms::of_query(&WORDS.join(" "));
        missed.retain(|term| !is_everyday(term));
        assert_eq!(missed, [""; 0]);
        assert_eq!(["appl", "kestrel", "語", ""].map(is_everyday), [false; 4]);
    }
}
