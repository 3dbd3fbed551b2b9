//! Text to token ids. It is `tokenizer.json` without the vocabulary, which is too slow to parse at each start.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tokenizers::{
    Encoding, NormalizedString, Normalizer, NormalizerWrapper, OffsetReferential, OffsetType, PostProcessor,
    PreTokenizedString, PreTokenizer, PreTokenizerWrapper, Token,
};

use crate::error::Cause;
use crate::source::TOKENIZER;
use crate::tensors::{Draft, Tensors};
use crate::vocabulary::{self, Algorithm, Vocabulary};

#[derive(Serialize, Deserialize)]
pub(crate) struct Tokenizer {
    normalizer: Option<NormalizerWrapper>,
    pre_tokenizer: Option<PreTokenizerWrapper>,
    algorithm: Algorithm,
    /// The special tokens round a text, such as `[CLS]` and `[SEP]`. The same letters in a text are only letters.
    opening: Vec<u32>,
    closing: Vec<u32>,
}

impl Tokenizer {
    /// Reads the one in `folder`, and adds its vocabulary to `draft`.
    pub fn prepare(folder: &Path, draft: &mut Draft) -> Result<Self, Cause> {
        let published = tokenizers::Tokenizer::from_bytes(fs_err::read(folder.join(TOKENIZER))?)
            .map_err(|error| format!("`{TOKENIZER}`: {error}"))?;
        const TEXT: u32 = u32::MAX;
        let mut framed = Encoding::from_tokens(vec![Token::new(TEXT, String::new(), (0, 0))], 0);
        if let Some(processor) = published.get_post_processor() {
            framed = processor.process(framed, None, true)?;
        }
        let mut sides = framed.get_ids().split(|id| *id == TEXT).map(<[u32]>::to_vec);
        Ok(Self {
            normalizer: published.get_normalizer().cloned(),
            pre_tokenizer: published.get_pre_tokenizer().cloned(),
            algorithm: vocabulary::prepare(published.get_model(), draft)?,
            opening: sides.next().unwrap_or_default(),
            closing: sides.next().unwrap_or_default(),
        })
    }

    pub fn vocabulary<'a>(&'a self, tensors: &'a Tensors) -> Result<Vocabulary<'a>, Cause> {
        Vocabulary::new(&self.algorithm, tensors)
    }

    /// At most `limit` ids, of which the text's end is cut to leave room for the special ones.
    pub fn encode(&self, tensors: &Tensors, text: &str, limit: usize) -> Result<Vec<u32>, Cause> {
        let mut normalized = NormalizedString::from(text);
        if let Some(normalizer) = &self.normalizer {
            normalizer.normalize(&mut normalized)?;
        }
        let mut words = PreTokenizedString::from(normalized);
        if let Some(pre_tokenizer) = &self.pre_tokenizer {
            pre_tokenizer.pre_tokenize(&mut words)?;
        }
        let vocabulary = self.vocabulary(tensors)?;
        let words = words.get_splits(OffsetReferential::Normalized, OffsetType::None);
        let pieces = words.into_iter().flat_map(|(word, ..)| vocabulary.split(word));
        let mut ids: Vec<_> = self
            .opening
            .iter()
            .copied()
            .chain(pieces)
            .take(limit.saturating_sub(self.closing.len()))
            .collect();
        ids.extend(self.closing.iter().take(limit));
        Ok(ids)
    }
}
