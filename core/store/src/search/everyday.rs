//! The words of any conversation about code. A small store cannot tell these by their counts.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::index::terms;

static TERMS: LazyLock<HashSet<String>> =
    LazyLock::new(|| terms::of_query(include_str!("everyday.txt")).into_iter().collect());

/// A small store is judged as part of one this much larger, in which its words do not occur.
pub(super) const UNSEEN_MEMORIES: f32 = 60.0;

/// What it tells that two texts share a term, beside another that is as rare.
pub(super) fn significance(term: &str) -> f32 {
    if is_everyday(term) || term.len() == 1 || term.parse::<u8>().is_ok() { 0.3 } else { 1.0 }
}

pub(super) fn is_everyday(term: &str) -> bool {
    TERMS.contains(term)
}
