//! Words whose punctuation matters: `1.2.3`, `C++`, `C#`. The index has only their parts, so the rows that hold
//! all of those are read.

use crate::error::StoreError;
use crate::index::{Keywords, Postings, terms};

/// Those of `text`, in lower case and without a version's `v`.
pub(super) fn of(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && !".+#".contains(c)).filter_map(literal)
}

fn literal(word: &str) -> Option<String> {
    let word = word.trim_matches('.');
    let number = word.strip_prefix(['v', 'V']).unwrap_or(word);
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    if number.contains('.') && number.split('.').all(is_number) {
        return Some(number.into());
    }
    // `C++20` is `C++` too.
    let language = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let name = language.strip_suffix("++").or(word.strip_suffix('#'))?;
    let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic());
    if is_name { Some(language.to_ascii_lowercase()) } else { None }
}

/// The rows that hold `literal`, among the last `most_rows` that may.
pub(super) fn postings(keywords: &Keywords, literal: &str, most_rows: usize) -> Result<Postings, StoreError> {
    let mut candidates = keywords.holding_all(&terms::of_query(literal))?;
    candidates.extend(keywords.holding_all(&terms::of_query(&format!("v{literal}")))?);
    candidates.sort_unstable();
    candidates.dedup();
    let mut docs = Vec::new();
    for doc in &candidates[candidates.len().saturating_sub(most_rows)..] {
        if of(&keywords.text_of(*doc)?).any(|held| held == literal) {
            docs.push(*doc);
        }
    }
    Ok(Postings::new(literal.into(), docs))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn texts() {
        for (text, literals) in [
            ("From v1.2.3 to pkg@2.0.", "1.2.3 2.0"),
            ("C++20, (c#) and C", "c++ c#"),
            ("PR#12, main.rs, 1..3, ++ and #", ""),
        ] {
            assert_eq!(of(text).collect::<Vec<_>>().join(" "), literals);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_literal_is_its_own_only_literal(text in "[vC12.+# é]{0,24}") {
            for literal in of(&text) {
                prop_assert_eq!(of(&literal).collect::<Vec<_>>(), [literal.clone()]);
            }
        }
    }
}
