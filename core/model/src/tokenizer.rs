//! Text to token ids. It is `tokenizer.json` without the vocabulary, which is too slow to parse at each start.
//!
//! The `tokenizers` library reads such files too, but its tables would add a tenth to every hook's time, model or
//! none. So it serves only as the tests' reference.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::Cause;
use crate::normalizer::Normalizer;
use crate::pre_tokenizer::PreTokenizer;
use crate::source::TOKENIZER;
use crate::tensors::{Draft, Tensors};
use crate::vocabulary::{self, Algorithm, Vocabulary};

#[derive(Serialize, Deserialize)]
pub(crate) struct Tokenizer {
    normalizer: Option<Normalizer>,
    pre_tokenizer: Option<PreTokenizer>,
    algorithm: Algorithm,
    /// The special tokens round a text, such as `[CLS]` and `[SEP]`. The same letters in a text are only letters.
    opening: Vec<u32>,
    closing: Vec<u32>,
}

#[derive(Deserialize)]
struct Published {
    normalizer: Option<Normalizer>,
    pre_tokenizer: Option<PreTokenizer>,
    post_processor: Option<PostProcessor>,
    model: Value,
}

#[derive(Deserialize)]
#[serde(tag = "type")]
enum PostProcessor {
    #[serde(alias = "RobertaProcessing")]
    BertProcessing {
        cls: (String, u32),
        sep: (String, u32),
    },
    TemplateProcessing {
        single: Vec<Slot>,
        special_tokens: HashMap<String, SpecialToken>,
    },
}

#[derive(Deserialize)]
enum Slot {
    SpecialToken {
        id: String,
    },
    /// The text itself.
    Sequence {},
}

#[derive(Deserialize)]
struct SpecialToken {
    ids: Vec<u32>,
}

impl PostProcessor {
    /// The tokens before a text, and those after it.
    fn frame(self) -> Result<[Vec<u32>; 2], Cause> {
        let (slots, tokens) = match self {
            Self::BertProcessing { cls: (_, first), sep: (_, last) } => return Ok([vec![first], vec![last]]),
            Self::TemplateProcessing { single, special_tokens } => (single, special_tokens),
        };
        let (mut frame, mut side) = ([Vec::new(), Vec::new()], 0);
        for slot in slots {
            match slot {
                Slot::SpecialToken { id } => {
                    frame[side].extend(&tokens.get(&id).ok_or("its template is broken")?.ids)
                }
                Slot::Sequence {} => side = 1,
            }
        }
        Ok(frame)
    }
}

impl Tokenizer {
    /// Reads the one in `folder`, and adds its vocabulary to `draft`.
    pub fn prepare(folder: &Path, draft: &mut Draft) -> Result<Self, Cause> {
        let Published { normalizer, pre_tokenizer, post_processor, model } =
            serde_json::from_slice(&fs_err::read(folder.join(TOKENIZER))?)
                .map_err(|error| format!("`{TOKENIZER}`: {error}"))?;
        let algorithm = vocabulary::prepare(model, draft)?;
        let [opening, closing] = post_processor.map(PostProcessor::frame).transpose()?.unwrap_or_default();
        Ok(Self { normalizer, pre_tokenizer, algorithm, opening, closing })
    }

    pub fn vocabulary<'a>(&'a self, tensors: &'a Tensors) -> Result<Vocabulary<'a>, Cause> {
        Vocabulary::new(&self.algorithm, tensors)
    }

    /// At most `limit` ids, of which the text's end is cut to leave room for the special ones.
    pub fn encode(&self, tensors: &Tensors, text: &str, limit: usize) -> Result<Vec<u32>, Cause> {
        let normalized = self.normalizer.iter().fold(text.to_owned(), |text, step| step.apply(text));
        let words = self.pre_tokenizer.iter().fold(vec![normalized], |texts, step| step.apply(texts));
        let vocabulary = self.vocabulary(tensors)?;
        let pieces = words.iter().filter(|word| !word.is_empty()).flat_map(|word| vocabulary.split(word));
        let room = limit.saturating_sub(self.closing.len());
        let mut ids: Vec<_> = self.opening.iter().copied().chain(pieces).take(room).collect();
        ids.extend(self.closing.iter().take(limit));
        Ok(ids)
    }
}

#[cfg(test)]
mod tests;
