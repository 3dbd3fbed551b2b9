//! Text as search terms. A term holds only letters and digits, so no query has any syntax.
//!
//! Removing a row from the index repeats its terms, so a change here needs a migration that rebuilds it.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Longer words are data, not language; their start is enough to find them by.
const LONGEST_TERM: usize = 64;

static STOP_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("words/stop.txt").split_ascii_whitespace().collect());
/// English forms that a stemmer cannot reduce.
static IRREGULAR: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    include_str!("words/irregular.txt")
        .split_ascii_whitespace()
        .filter_map(|pair| pair.split_once(':'))
        .collect()
});

/// The terms that `text` is found by, each once.
pub fn of_document(text: &str) -> Vec<String> {
    distinct(text, Purpose::Document)
}

/// The terms that a query looks for, each once.
pub fn of_query(text: &str) -> Vec<String> {
    distinct(text, Purpose::Query)
}

#[derive(PartialEq)]
enum Purpose {
    Document,
    Query,
}

fn distinct(text: &str, purpose: Purpose) -> Vec<String> {
    let composed;
    let text = if text.is_ascii() {
        text
    } else {
        composed = text.nfkc().collect::<String>();
        &composed
    };
    let mut terms = Vec::new();
    for word in text.split(|c: char| !is_word_character(c) || is_unspaced(c)).filter(|word| !word.is_empty())
    {
        let parts = identifier_parts(word);
        if parts.len() > 1 {
            terms.extend(stem(&parts.concat()));
        }
        terms.extend(parts.into_iter().filter_map(stem));
    }
    // Scripts without spaces are found by pairs of characters.
    for run in text.split(|c: char| !is_unspaced(c)).filter(|run| !run.is_empty()) {
        let run: Vec<char> = run.chars().collect();
        terms.extend(run.windows(2).map(String::from_iter));
        if purpose == Purpose::Document || run.len() == 1 {
            terms.extend(run.iter().map(char::to_string));
        }
    }
    terms.sort_unstable();
    terms.dedup();
    terms
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || (!c.is_ascii() && is_combining_mark(c))
}

/// Thai, Lao, kana, Han and Hangul. Korean has spaces, but joins particles to its words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e01}'..='\u{eff}' | '\u{3041}'..='\u{30fa}' | '\u{30fc}' | '\u{3400}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7a3}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// `parse_HTTPRequest` as `parse`, `HTTP` and `Request`.
fn identifier_parts(word: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for piece in word.split('_').filter(|piece| !piece.is_empty()) {
        let bytes = piece.as_bytes();
        let mut start = 0;
        for at in (1..bytes.len()).filter(|at| bytes[*at].is_ascii_uppercase()) {
            // The `s` of `URLs` starts no word.
            let word_follows =
                bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase) && &bytes[at + 1..] != b"s";
            if bytes[at - 1].is_ascii_lowercase() || word_follows {
                parts.push(&piece[start..at]);
                start = at;
            }
        }
        parts.push(&piece[start..]);
    }
    parts
}

fn stem(word: &str) -> Option<String> {
    let word = match word.len() {
        ..=LONGEST_TERM if word.is_ascii() => word.to_ascii_lowercase(),
        _ => {
            let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
            word.nfd().filter(|c| !is_accent(c)).flat_map(char::to_lowercase).take(LONGEST_TERM).collect()
        }
    };
    let regular = IRREGULAR.get(word.as_str()).copied().unwrap_or(&word);
    if word.is_empty() || STOP_WORDS.contains(regular) {
        return None;
    }
    Some(Stemmer::create(Algorithm::English).stem(regular).into_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn queries() {
        for (query, terms) in [
            ("What did we deploy?", "deploy"),
            ("parse_HTTPRequest URLs", "http pars parsehttprequest request url"),
            ("Zoë wrote ＡＢＣ", "abc write zoe"),
            ("\"a\" NEAR(b*) OR -c:", "b c near"),
            ("Redis数据库", "redi 据库 数据"),
        ] {
            assert_eq!(of_query(query).join(" "), terms);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_text_is_found_by_its_own_terms_which_hold_no_syntax(text in "\\PC{0,60}") {
            let document = of_document(&text);
            for term in of_query(&text) {
                prop_assert!(!term.is_empty() && term.chars().all(|c| c.is_alphanumeric() || !c.is_ascii()));
                prop_assert!(document.contains(&term));
            }
        }
    }
}
