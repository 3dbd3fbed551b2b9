//! The terms of the index that a query's term may stand for: its longer and shorter forms, and near spellings.

use crate::error::StoreError;
use crate::index::{Keywords, terms};

const MOST_VARIANTS: u32 = 24;
const MOST_COMPARED: u32 = 4_000;
/// In characters.
const SHORTEST_PREFIX: usize = 3;
const SHORTEST_WORD: usize = 4;
/// Many words open with nearly the letters of a shorter stem.
const SHORTEST_STEM: usize = 6;
/// Git shows seven digits, of which stemming may take two.
const SHORTEST_HASH: usize = 5;

/// The terms that begin with `term`: `authent` for `auth`.
pub(super) fn longer(keywords: &Keywords, term: &str) -> Result<Vec<String>, StoreError> {
    let length = term.chars().count();
    // 100 is not short for 1000.
    let is_number = length <= SHORTEST_HASH && term.bytes().all(|byte| byte.is_ascii_digit());
    if length < SHORTEST_PREFIX || is_number {
        return Ok(Vec::new());
    }
    keywords.terms_after(term, MOST_VARIANTS)
}

/// For a term that no row holds. Some of these may be in no row either.
pub(super) fn of_unknown(keywords: &Keywords, term: &str) -> Result<Vec<String>, StoreError> {
    let letters: Vec<char> = term.chars().collect();
    if letters.len() < SHORTEST_WORD || term.starts_with(terms::is_unspaced) {
        return Ok(Vec::new());
    }
    let mut variants = longer(keywords, term)?;
    if term.contains(|c: char| c.is_ascii_digit()) {
        // A number or a hash that is one digit off is another one, but a row may have a hash in short.
        if term.len() > 7 && term.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            variants.extend((SHORTEST_HASH..term.len().min(13)).map(|length| term[..length].to_owned()));
        }
        return Ok(variants);
    }
    // The larger the index, the more letters must agree for the terms that are compared to be few.
    let agreeing = match keywords.size()? {
        ..=2_000 => 1,
        2_001..=50_000 => 2,
        _ => 3,
    };
    let alike = keywords.terms_after(&String::from_iter(&letters[..agreeing]), MOST_COMPARED)?;
    let near = alike.into_iter().filter(|other| is_near(term, other));
    variants.extend(near.take(MOST_VARIANTS as usize));
    for place in 0..agreeing {
        let mut swapped = letters.clone();
        swapped.swap(place, place + 1);
        variants.push(String::from_iter(swapped));
    }
    Ok(variants)
}

fn is_near(term: &str, other: &str) -> bool {
    let (length, other_length) = (term.chars().count(), other.chars().count());
    // A slip in an ending, or an ending of another language, is one that stemming leaves on.
    if term.starts_with(other) {
        return other_length >= SHORTEST_WORD && other_length * 2 > length;
    }
    if has_a_slip_in_its_stem(term, other) {
        return true;
    }
    let allowed = if length.min(other_length) >= 9 { 2 } else { 1 };
    if other_length < SHORTEST_WORD || length.abs_diff(other_length) > allowed {
        return false;
    }
    // Most short words are one letter from another word, so there only a swap counts.
    let is_long_enough = length.max(other_length) > SHORTEST_WORD || other.chars().all(|c| term.contains(c));
    is_long_enough && strsim::osa_distance(term, other) <= allowed
}

/// Stemming may leave a misspelt word its ending: `deplyment` for `deploy`.
fn has_a_slip_in_its_stem(term: &str, stem: &str) -> bool {
    if stem.len() < SHORTEST_STEM {
        return false;
    }
    let mut openings = (stem.len() - 1..=stem.len() + 1).filter_map(|length| term.get(..length));
    openings.any(|opening| {
        opening.chars().last() == stem.chars().last() && strsim::osa_distance(opening, stem) == 1
    })
}
