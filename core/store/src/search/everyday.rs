//! The words of any conversation about code. A small store cannot tell these by their counts.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::index::terms;

static TERMS: LazyLock<HashSet<String>> =
    LazyLock::new(|| terms::of_query(include_str!("everyday.txt")).into_iter().collect());

pub(super) fn is_everyday(term: &str) -> bool {
    TERMS.contains(term)
}
