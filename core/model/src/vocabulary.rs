//! Splitting a word into tokens. The vocabulary is a finite state transducer, which is used as it lies in the file.

use std::collections::BTreeMap;

use fst::raw::{Fst, Output};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::Cause;
use crate::tensors::{Draft, Tensors};

const PIECES: &str = "vocabulary.pieces";
const SCORES: &str = "vocabulary.scores";
/// SentencePiece scores an unknown character this far below the rarest piece.
const UNKNOWN_PENALTY: f64 = 10.0;

#[derive(Serialize, Deserialize)]
pub(crate) enum Algorithm {
    WordLevel { unknown: u32 },
    WordPiece { unknown: u32, continuation: String, longest_word: usize },
    Unigram { unknown: u32, unknown_score: f64 },
}

/// The `model` of a `tokenizer.json`.
#[derive(Deserialize)]
#[serde(tag = "type")]
enum Published {
    WordLevel {
        vocab: BTreeMap<String, u32>,
        unk_token: String,
    },
    WordPiece {
        vocab: BTreeMap<String, u32>,
        unk_token: String,
        continuing_subword_prefix: String,
        max_input_chars_per_word: usize,
    },
    /// A piece's id is its place in the list.
    Unigram {
        vocab: Vec<(String, f64)>,
        unk_id: u32,
        byte_fallback: Option<bool>,
    },
    #[serde(other)]
    Other,
}

/// Adds the vocabulary of `model` to `draft`.
pub(crate) fn prepare(mut model: Value, draft: &mut Draft) -> Result<Algorithm, Cause> {
    if let Some(fields) = model.as_object_mut() {
        // Early files do not name their kind.
        let has = |field| fields.contains_key(field);
        let kind = if has("merges") {
            "BPE"
        } else if has("unk_id") {
            "Unigram"
        } else if has("max_input_chars_per_word") {
            "WordPiece"
        } else {
            "WordLevel"
        };
        fields.entry("type").or_insert(kind.into());
    }
    let id_in = |ids: &BTreeMap<String, u32>, token: &str| {
        ids.get(token).copied().ok_or("its tokenizer has no token for the unknown")
    };
    let (algorithm, ids) = match serde_json::from_value(model)? {
        Published::WordLevel { vocab, unk_token } => {
            (Algorithm::WordLevel { unknown: id_in(&vocab, &unk_token)? }, vocab)
        }
        Published::WordPiece { vocab, unk_token, continuing_subword_prefix, max_input_chars_per_word } => {
            let (continuation, longest_word) = (continuing_subword_prefix, max_input_chars_per_word);
            (Algorithm::WordPiece { unknown: id_in(&vocab, &unk_token)?, continuation, longest_word }, vocab)
        }
        Published::Unigram { vocab, unk_id, byte_fallback: None | Some(false) } => {
            let scores = || vocab.iter().map(|(_, score)| *score);
            draft.add_floats(SCORES, &scores().map(|score| score as f32).collect::<Vec<_>>());
            let unknown_score = scores().fold(f64::INFINITY, f64::min) - UNKNOWN_PENALTY;
            let ids = vocab.into_iter().map(|(piece, _)| piece).zip(0..).collect();
            (Algorithm::Unigram { unknown: unk_id, unknown_score }, ids)
        }
        Published::Unigram { .. } | Published::Other => {
            return Err("its tokenizer works on bytes or their pairs".into());
        }
    };
    draft.add_bytes(
        PIECES,
        Fst::from_iter_map(ids.into_iter().map(|(piece, id)| (piece, id.into())))?.into_inner(),
    );
    Ok(algorithm)
}

pub(crate) struct Vocabulary<'a> {
    algorithm: &'a Algorithm,
    pieces: Fst<&'a [u8]>,
    /// Each piece's log probability, by id. Only Unigram has them.
    scores: &'a [f32],
}

/// The last piece of the likeliest way to spell a word up to some byte.
#[derive(Clone, Copy)]
struct Step {
    start: usize,
    id: u32,
    total: f64,
}

impl<'a> Vocabulary<'a> {
    pub fn new(algorithm: &'a Algorithm, tensors: &'a Tensors) -> Result<Self, Cause> {
        let scores = if matches!(algorithm, Algorithm::Unigram { .. }) { tensors.get(SCORES)? } else { &[] };
        Ok(Self { algorithm, pieces: Fst::new(tensors.get(PIECES)?)?, scores })
    }

    /// Fails if the vocabulary is not as it was written.
    pub fn verify(&self) -> Result<(), Cause> {
        Ok(self.pieces.verify()?)
    }

    pub fn split(&self, word: &str) -> Vec<u32> {
        match *self.algorithm {
            Algorithm::WordLevel { unknown } => {
                vec![self.pieces.get(word).map_or(unknown, |id| id.value() as u32)]
            }
            Algorithm::WordPiece { unknown, longest_word, .. } if word.chars().count() > longest_word => {
                vec![unknown]
            }
            Algorithm::WordPiece { unknown, ref continuation, .. } => {
                self.longest_first(word, continuation).unwrap_or_else(|| vec![unknown])
            }
            Algorithm::Unigram { unknown, unknown_score } => self.likeliest(word, unknown, unknown_score),
        }
    }

    /// `None` if some part of the word is in no piece.
    fn longest_first(&self, word: &str, continuation: &str) -> Option<Vec<u32>> {
        let (mut ids, mut rest) = (Vec::new(), word);
        while !rest.is_empty() {
            let marker = if ids.is_empty() { "" } else { continuation };
            let (length, id) = self.pieces_starting(marker, rest).pop()?;
            ids.push(id);
            rest = &rest[length..];
        }
        Some(ids)
    }

    /// The Viterbi algorithm. A run of unknown characters is one token.
    fn likeliest(&self, word: &str, unknown: u32, unknown_score: f64) -> Vec<u32> {
        let mut best: Vec<Option<Step>> = vec![None; word.len() + 1];
        for (start, character) in word.char_indices() {
            let so_far = best[start].map_or(0.0, |step| step.total);
            let mut offer = |length: usize, id: u32, score: f64| {
                let total = so_far + score;
                if best[start + length].is_none_or(|step| total > step.total) {
                    best[start + length] = Some(Step { start, id, total });
                }
            };
            let pieces = self.pieces_starting("", &word[start..]);
            for &(length, id) in &pieces {
                offer(length, id, self.scores[id as usize].into());
            }
            if pieces.first().is_none_or(|(length, _)| *length > character.len_utf8()) {
                offer(character.len_utf8(), unknown, unknown_score);
            }
        }
        let (mut ids, mut end) = (Vec::new(), word.len());
        while let Some(step) = best[end] {
            ids.push(step.id);
            end = step.start;
        }
        ids.reverse();
        ids.dedup_by(|a, b| *a == unknown && *b == unknown);
        ids
    }

    /// The pieces that are `marker` and then a beginning of `text`, shortest first: that beginning's length, and the id.
    fn pieces_starting(&self, marker: &str, text: &str) -> Vec<(usize, u32)> {
        let (mut node, mut output, mut found) = (self.pieces.root(), Output::zero(), Vec::new());
        for (at, byte) in marker.bytes().chain(text.bytes()).enumerate() {
            let Some(index) = node.find_input(byte) else { break };
            let transition = node.transition(index);
            output = output.cat(transition.out);
            node = self.pieces.node(transition.addr);
            if node.is_final() && at >= marker.len() {
                found.push((at + 1 - marker.len(), output.cat(node.final_output()).value() as u32));
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::json;
    use tokenizers::{Model, ModelWrapper};

    use super::*;

    /// The library's own implementation is the reference.
    fn check(model: Value, words: &[String]) {
        let reference: ModelWrapper = serde_json::from_str(&model.to_string()).unwrap();
        let mut draft = Draft::default();
        let algorithm = prepare(model, &mut draft).unwrap();
        let file = tempfile::NamedTempFile::new().unwrap();
        fs_err::write(file.path(), draft.into_bytes(String::new()).unwrap()).unwrap();
        let tensors = Tensors::open(file.path()).unwrap();
        let vocabulary = Vocabulary::new(&algorithm, &tensors).unwrap();
        for word in words {
            let expected: Vec<_> = reference.tokenize(word).unwrap().iter().map(|token| token.id).collect();
            assert_eq!(vocabulary.split(word), expected, "{word}");
        }
    }

    fn words() -> impl Strategy<Value = Vec<String>> {
        prop::collection::vec("[abé語#]{1,8}", 20)
    }

    proptest! {
        #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn word_piece_splits_as_the_reference_does(
            pieces in prop::collection::btree_set("(##)?[abé語#]{1,2}", 1..50),
            words in words(),
        ) {
            let vocab: Value = pieces.iter().map(String::as_str).chain(["[UNK]"]).zip(0..).collect();
            let model = json!({
                "type": "WordPiece", "vocab": vocab, "unk_token": "[UNK]",
                "continuing_subword_prefix": "##", "max_input_chars_per_word": 6,
            });
            check(model, &words);
        }

        #[test]
        fn unigram_splits_as_the_reference_does(
            pieces in prop::collection::btree_map("[abé語]{1,3}", -9..0, 1..30),
            words in words(),
        ) {
            let vocab: Vec<_> = [("<unk>".to_owned(), 0)].into_iter().chain(pieces).collect();
            check(json!({"type": "Unigram", "vocab": vocab, "unk_id": 0}), &words);
        }
    }
}
