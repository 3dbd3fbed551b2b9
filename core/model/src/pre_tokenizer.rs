//! The second step of a `tokenizer.json`: cutting a text into the words that are then split into tokens.

use serde::{Deserialize, Serialize};
use unicode_categories::UnicodeCategories;

/// The kinds that BERT models use, by the names that they have in the file.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type")]
pub(crate) enum PreTokenizer {
    /// At white space, with each punctuation mark a word of its own.
    #[serde(rename = "BertPreTokenizer")]
    Bert,
    /// At white space, and between letters and other signs.
    Whitespace,
    WhitespaceSplit,
    /// SentencePiece's way: a word begins with a visible sign for the space before it.
    Metaspace {
        replacement: char,
        add_prefix_space: Option<bool>,
        prepend_scheme: Option<Prepend>,
        split: Option<bool>,
    },
    Sequence {
        pretokenizers: Vec<Self>,
    },
}

/// Which words get the sign although no space stands before them.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Prepend {
    Always,
    First,
    Never,
}

impl PreTokenizer {
    pub fn apply(&self, texts: Vec<String>) -> Vec<String> {
        let spaced = || texts.iter().flat_map(|text| text.split_whitespace());
        match self {
            Self::Bert => {
                let is_mark = |c: char| c.is_ascii_punctuation() || c.is_punctuation();
                spaced()
                    .flat_map(|word| cut(word, |before, after| is_mark(before) || is_mark(after)))
                    .collect()
            }
            Self::Whitespace => {
                let is_of_word =
                    |c: char| c.is_alphabetic() || c.is_number_decimal_digit() || c.is_mark() || c == '_';
                spaced()
                    .flat_map(|word| cut(word, |before, after| is_of_word(before) != is_of_word(after)))
                    .collect()
            }
            Self::WhitespaceSplit => spaced().map(str::to_owned).collect(),
            Self::Metaspace { replacement: sign, add_prefix_space, prepend_scheme, split } => {
                let by_default =
                    if *add_prefix_space == Some(false) { Prepend::Never } else { Prepend::Always };
                let scheme = prepend_scheme.unwrap_or(by_default);
                let mut words = Vec::new();
                for text in texts.iter().filter(|text| !text.is_empty()) {
                    let mut text = text.replace(' ', &sign.to_string());
                    let wants_sign =
                        scheme == Prepend::Always || (scheme == Prepend::First && words.is_empty());
                    if wants_sign && !text.starts_with(*sign) {
                        text.insert(0, *sign);
                    }
                    words.extend(cut(&text, |_, after| *split != Some(false) && after == *sign));
                }
                words
            }
            Self::Sequence { pretokenizers } => {
                pretokenizers.iter().fold(texts, |texts, step| step.apply(texts))
            }
        }
    }
}

/// `is_boundary` is asked of each two neighbouring characters.
fn cut(text: &str, is_boundary: impl Fn(char, char) -> bool) -> Vec<String> {
    let characters: Vec<_> = text.chars().collect();
    characters.chunk_by(|before, after| !is_boundary(*before, *after)).map(String::from_iter).collect()
}
