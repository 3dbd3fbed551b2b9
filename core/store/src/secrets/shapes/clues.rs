//! Cheap checks that rule a pattern out before it is compiled.

use std::ops::Range;

use memchr::memmem;

use super::names;
use crate::secrets::randomness::{has_random_run, is_random, runs};

/// What code, escaped JSON and Markdown put between a name and what follows it.
const AFTER_NAME: [char; 9] = [' ', '\t', '"', '\'', '`', '\\', '*', '[', ']'];
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// In bytes: how far a clue looks ahead, which keeps it linear.
const NEAR: usize = 80;
/// With its prefix, no provider's token is shorter.
const SHORTEST_TOKEN: usize = 15;

pub struct Clues<'a> {
    text: &'a str,
    lower: String,
    /// Where secrets' names are.
    names: Vec<Range<usize>>,
    /// The words that are long enough to hold a token, one to a line. Prose has few.
    long_words: String,
}

impl<'a> Clues<'a> {
    pub fn of(text: &'a str) -> Self {
        let lower = text.to_ascii_lowercase();
        let mut long_words = String::new();
        for word in text.split(|c: char| !c.is_ascii_graphic()) {
            if word.len() >= SHORTEST_TOKEN {
                long_words.extend([word, "\n"]);
            }
        }
        Self { text, names: find_names(text, &lower), lower, long_words }
    }

    /// Whether one of `prefixes` is followed by what could be a token's body.
    pub fn has_token(&self, prefixes: &[&str]) -> bool {
        prefixes.iter().any(|prefix| following(&self.long_words, prefix).any(could_start_token))
    }

    /// Whether the text holds one of `literals`, which are in lower case, in any case.
    pub fn has(&self, literals: &[&str]) -> bool {
        literals.iter().any(|literal| self.lower.contains(literal))
    }

    /// Whether `test` holds for the text that comes just after some `literal`.
    pub fn after(&self, literal: &str, test: impl Fn(&str) -> bool) -> bool {
        following(&self.lower, literal).any(|rest| test(near(&self.text[self.text.len() - rest.len()..])))
    }

    /// Whether `test` holds for the text that comes just after some secret's name.
    pub fn after_name(&self, test: impl Fn(&str) -> bool) -> bool {
        self.names.iter().any(|name| test(near(&self.text[name.end..])))
    }

    /// Whether some secret's name is followed by one of `signs`.
    pub fn name_then(&self, signs: &[&str]) -> bool {
        self.after_name(|rest| {
            let rest = rest.trim_start_matches(AFTER_NAME);
            signs.iter().any(|sign| rest.starts_with(sign))
        })
    }

    /// Whether some secret's name in capitals is followed by `sign`.
    pub fn variable_then(&self, sign: &str) -> bool {
        self.names.iter().any(|name| {
            // The first letter may be that of an escaped line end.
            let is_variable = !self.text[name.start + 1..name.end].contains(char::is_lowercase);
            is_variable && self.text[name.end..].starts_with(sign)
        })
    }

    /// Whether some secret's name stands between `=` and one of `marks`. A text starts as a line does.
    pub fn assigns_after(&self, marks: &[char]) -> bool {
        self.names.iter().any(|name| {
            let before = self.text[..name.start].chars().next_back().unwrap_or('\n');
            marks.contains(&before) && self.text[name.end..].starts_with('=')
        })
    }

    /// Whether some secret's name is given a value that is more than a plain identifier.
    pub fn assigns_literal(&self) -> bool {
        self.after_name(|rest| {
            let rest = rest.trim_start_matches(AFTER_NAME).trim_start_matches(char::is_numeric);
            let rest = rest.trim_start_matches([']', ' ', '?', '|', '!']);
            if rest.starts_with("::") || !(rest.starts_with(['=', ':', '：']) || rest.starts_with("<-")) {
                return false;
            }
            let value = rest.trim_start_matches(['=', ':', '：', '<', '>', '-', '*', ' ', '\t']);
            let word = value.split([' ', '\n']).next().unwrap_or_default();
            let has_digit_or_symbol = word.contains(|c: char| c.is_ascii_digit() || "!@#$/".contains(c));
            starts_string(word) || has_digit_or_symbol || has_random_run(word) || is_random(word)
        })
    }

    /// Whether some secret's name is soon followed by a string that could be generated.
    pub fn name_then_random_string(&self) -> bool {
        self.after_name(|rest| rest.split_once(QUOTES).is_some_and(|(_, string)| has_random_run(string)))
    }

    /// Whether some secret's name is soon followed by something generated.
    pub fn name_then_random(&self) -> bool {
        self.after_name(has_random_run)
    }

    pub fn has_name(&self) -> bool {
        !self.names.is_empty()
    }

    pub fn has_flag(&self) -> bool {
        self.names.iter().any(|name| self.text[name.start..].starts_with('-'))
    }

    /// Whether one word holds `first` and, later, `second`.
    pub fn word_has(&self, first: &str, second: char) -> bool {
        let mut words = self.lower.split_ascii_whitespace();
        self.lower.contains(first)
            && words.any(|word| word.split_once(first).is_some_and(|(_, rest)| rest.contains(second)))
    }
}

/// Whether the first word of `text` is long, and more than short words in lower case.
pub fn could_start_token(text: &str) -> bool {
    let word = near(text).split([' ', '\n']).next().unwrap_or_default();
    let has_digit_or_capital = word.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase());
    word.len() >= 10 && (has_digit_or_capital || runs(word).any(|run| run.len() >= 16))
}

/// Whether a string opens at the start of `text`, perhaps after a prefix such as `b` or `r#`.
pub fn starts_string(text: &str) -> bool {
    let unprefixed = text.trim_start().trim_start_matches(['b', 'r', 'u', 'f', 'N', 'E', 'L', '@', '$', '#']);
    unprefixed.trim_start_matches('\\').starts_with(QUOTES)
}

/// Whether a string follows the first `sign` in `text`.
pub fn string_follows(text: &str, sign: &str) -> bool {
    text.split_once(sign).is_some_and(|(_, rest)| starts_string(rest))
}

fn following<'a>(text: &'a str, literal: &'a str) -> impl Iterator<Item = &'a str> {
    memmem::find_iter(text.as_bytes(), literal.as_bytes()).map(|at| &text[at + literal.len()..])
}

fn near(text: &str) -> &str {
    &text[..text.floor_char_boundary(NEAR)]
}

fn find_names(text: &str, lower: &str) -> Vec<Range<usize>> {
    let is_of_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    for stem in names::STEMS {
        let mut end = 0;
        for at in memmem::find_iter(lower.as_bytes(), stem) {
            if at < end {
                continue;
            }
            let start = at - bytes[..at].iter().rev().take_while(|byte| is_of_name(byte)).count();
            end = at + bytes[at..].iter().take_while(|byte| is_of_name(byte)).count();
            let first_word = names::FIRST_WORDS.iter().find(|word| lower[..start].ends_with(**word));
            if names::kind(&text[start - first_word.map_or(0, |word| word.len())..end]).is_some() {
                found.push(start..end);
            }
        }
    }
    found
}
