//! The first step of a `tokenizer.json`: putting a text into the form in which the model has met its words.

use serde::{Deserialize, Serialize};
use spm_precompiled::Precompiled;
use unicode_categories::UnicodeCategories;
use unicode_normalization::UnicodeNormalization;

/// The kinds that BERT models use, by the names that they have in the file.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type")]
pub(crate) enum Normalizer {
    #[serde(rename = "BertNormalizer")]
    Bert {
        clean_text: bool,
        handle_chinese_chars: bool,
        strip_accents: Option<bool>,
        lowercase: bool,
    },
    Lowercase,
    #[serde(rename = "NFC")]
    Composed,
    #[serde(rename = "NFD")]
    Decomposed,
    #[serde(rename = "NFKC")]
    CompatiblyComposed,
    #[serde(rename = "NFKD")]
    CompatiblyDecomposed,
    StripAccents,
    Strip {
        strip_left: bool,
        strip_right: bool,
    },
    Replace {
        pattern: Pattern,
        content: String,
    },
    Sequence {
        normalizers: Vec<Self>,
    },
    /// SentencePiece's table of replacements. It reads and writes its `type` itself.
    #[serde(untagged)]
    Precompiled(Precompiled),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Pattern {
    String(String),
    Regex(KnownRegex),
}

/// SentencePiece's models have this one, and no BERT has another.
#[derive(Serialize, Deserialize)]
pub(crate) enum KnownRegex {
    #[serde(rename = " {2,}")]
    SeveralSpaces,
}

impl Normalizer {
    pub fn apply(&self, mut text: String) -> String {
        match self {
            Self::Bert { clean_text, handle_chinese_chars, strip_accents, lowercase } => {
                if *clean_text {
                    text = cleaned(&text);
                }
                if *handle_chinese_chars {
                    text = with_ideographs_apart(&text);
                }
                if strip_accents.unwrap_or(*lowercase) {
                    text = text.nfd().filter(|c| !c.is_mark_nonspacing()).collect();
                }
                if *lowercase { Self::Lowercase.apply(text) } else { text }
            }
            // One by one, since a final sigma is not set apart.
            Self::Lowercase => text.chars().flat_map(char::to_lowercase).collect(),
            Self::Composed => text.nfc().collect(),
            Self::Decomposed => text.nfd().collect(),
            Self::CompatiblyComposed => text.nfkc().collect(),
            Self::CompatiblyDecomposed => text.nfkd().collect(),
            Self::StripAccents => text.replace(char::is_mark, ""),
            Self::Strip { strip_left, strip_right } => {
                let text = if *strip_left { text.trim_start() } else { &text };
                if *strip_right { text.trim_end().into() } else { text.into() }
            }
            Self::Replace { pattern: Pattern::String(found), content } => text.replace(found, content),
            Self::Replace { pattern: Pattern::Regex(KnownRegex::SeveralSpaces), content } => {
                while text.contains("   ") {
                    text = text.replace("   ", "  ");
                }
                text.replace("  ", content)
            }
            Self::Precompiled(table) => table.normalize_string(&text),
            Self::Sequence { normalizers } => normalizers.iter().fold(text, |text, step| step.apply(text)),
        }
    }
}

/// Without control characters, and with a space for each kind of white space.
fn cleaned(text: &str) -> String {
    let is_kept =
        |c: &char| matches!(c, '\t' | '\n' | '\r') || !(c.is_other() || *c == char::REPLACEMENT_CHARACTER);
    text.chars().filter(is_kept).map(|c| if c.is_whitespace() { ' ' } else { c }).collect()
}

fn with_ideographs_apart(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for character in text.chars() {
        match u32::from(character) {
            0x3400..=0x4DBF
            | 0x4E00..=0x9FFF
            | 0xF900..=0xFAFF
            | 0x2_0000..=0x2_A6DF
            | 0x2_A700..=0x2_B81F
            | 0x2_B920..=0x2_CEAF
            | 0x2_F800..=0x2_FA1F => spaced.extend([' ', character, ' ']),
            _ => spaced.push(character),
        }
    }
    spaced
}
