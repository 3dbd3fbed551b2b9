//! A model that is ready to run. Opening one only maps a file, so nothing needs to keep it loaded.

use crate::architecture::Pooling;
use crate::bert::Bert;
use crate::error::{Cause, ModelError};
use crate::pins::Pin;
use crate::prepare::{self, Header};
use crate::source::{Source, WEIGHTS};
use crate::tensors::Tensors;

/// A query is embedded while someone waits.
const QUERY_TOKENS: usize = 128;
/// No more of a long text is even normalised.
const CHARACTERS_PER_TOKEN: usize = 12;

pub struct Model {
    source: Source,
    header: Header,
    tensors: Tensors,
}

impl Model {
    /// Prepares the model first if its files are new or have changed, which can take seconds.
    pub fn load(source: &Source) -> Result<Self, ModelError> {
        if let Some(model) = Self::open(source) {
            return Ok(model);
        }
        let _turn = prepare::take_turn(source)?;
        if let Some(model) = Self::open(source) {
            return Ok(model);
        }
        prepare::prepare(source)?;
        Self::read(source).map_err(|cause| source.unusable(cause))
    }

    /// For those who cannot wait: `None` unless the model has been prepared.
    pub fn open(source: &Source) -> Option<Self> {
        Self::read(source).ok()
    }

    fn read(source: &Source) -> Result<Self, Cause> {
        let tensors = Tensors::open(&source.prepared)?;
        let header: Header = serde_json::from_str(tensors.header().unwrap_or_default())?;
        if !header.is_current(source) {
            return Err("its files have just changed".into());
        }
        header.tokenizer.vocabulary(&tensors)?.verify()?;
        Bert::new(&header.architecture, &tensors)?;
        Ok(Self { source: source.clone(), header, tensors })
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// The same for two models whose vectors can be compared, whatever they are called.
    pub fn fingerprint(&self) -> String {
        let prefixes = if self.is_e5() { " e5" } else { "" };
        format!("{} {:?}{prefixes}", self.header.weights, self.header.architecture.pooling)
    }

    pub fn has_weights_of(&self, pin: &Pin) -> bool {
        pin.checksum(WEIGHTS) == Some(&self.header.weights)
    }

    pub fn pools_by_mean(&self) -> bool {
        self.header.architecture.pooling == Pooling::Mean
    }

    /// Only a vector's direction has meaning.
    pub fn embed_query(&self, query: &str) -> Result<Vec<f32>, ModelError> {
        Ok(self.encode(&[self.query_tokens(query)?])?.concat())
    }

    /// Each passage comes with the most tokens that are to be read of it.
    pub fn embed_passages(&self, passages: &[(&str, usize)]) -> Result<Vec<Vec<f32>>, ModelError> {
        let prefix = self.prefix("passage: ");
        let texts =
            passages.iter().map(|(passage, most_tokens)| self.tokenize(prefix, passage, *most_tokens));
        self.encode(&texts.collect::<Result<Vec<_>, _>>()?)
    }

    /// The ids that the model is given for a query.
    pub fn query_tokens(&self, query: &str) -> Result<Vec<u32>, ModelError> {
        self.tokenize(self.prefix("query: "), query, QUERY_TOKENS)
    }

    fn tokenize(&self, prefix: &str, text: &str, most_tokens: usize) -> Result<Vec<u32>, ModelError> {
        let limit = most_tokens.min(self.header.architecture.most_tokens);
        let text: String = prefix.chars().chain(text.chars().take(limit * CHARACTERS_PER_TOKEN)).collect();
        self.header.tokenizer.encode(&self.tensors, &text, limit).map_err(|cause| self.source.unusable(cause))
    }

    fn encode(&self, texts: &[Vec<u32>]) -> Result<Vec<Vec<f32>>, ModelError> {
        let vectors = Bert::new(&self.header.architecture, &self.tensors).and_then(|bert| bert.encode(texts));
        vectors.map_err(|cause| self.source.unusable(cause))
    }

    fn prefix(&self, role: &'static str) -> &'static str {
        if self.is_e5() { role } else { "" }
    }

    /// The E5 family was trained with prefixes, and its files do not say so.
    fn is_e5(&self) -> bool {
        self.source.name.split(|c: char| !c.is_alphanumeric()).any(|word| word == "e5")
    }
}
