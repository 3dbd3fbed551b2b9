//! Running the model.

use std::{panic, thread};

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config};
use tokenizers::{PaddingParams, Tokenizer, TruncationParams};

use crate::error::{Cause, ModelError};
use crate::source::{FILES, Source};

/// Attention costs the square of this; the rest of a long text is found by its keywords.
const MOST_TOKENS: usize = 256;
const MOST_CHARACTERS: usize = MOST_TOKENS * 8;

pub struct Model {
    pub(crate) source: Source,
    tokenizer: Tokenizer,
    bert: BertModel,
}

impl Model {
    pub fn load(source: &Source) -> Result<Self, ModelError> {
        Self::read(source).map_err(|cause| unusable(source, cause))
    }

    fn read(source: &Source) -> Result<Self, Cause> {
        let [config, tokenizer, weights] = FILES.map(|file| source.folder.join(file));
        let config: Config = serde_json::from_slice(&fs_err::read(config)?)?;
        let (tokenizer, bert) = thread::scope(|scope| {
            let tokenizer = scope.spawn(|| Tokenizer::from_file(tokenizer));
            // SAFETY: a download replaces the file and never writes into it, and the mapping ends here, once
            // the weights are copied out. Reading the file first would double the time.
            #[allow(unsafe_code)]
            let weights =
                unsafe { VarBuilder::from_mmaped_safetensors(&[weights], DType::F32, &Device::Cpu) };
            let bert = weights.and_then(|weights| BertModel::load(weights, &config));
            (tokenizer.join().unwrap_or_else(|fault| panic::resume_unwind(fault)), bert)
        });
        let mut tokenizer = tokenizer?;
        let max_length = MOST_TOKENS.min(config.max_position_embeddings);
        tokenizer.with_truncation(Some(TruncationParams { max_length, ..Default::default() }))?;
        tokenizer.with_padding(Some(PaddingParams::default()));
        Ok(Self { source: source.clone(), tokenizer, bert: bert? })
    }

    /// Only a vector's direction has meaning.
    pub fn embed_query(&self, query: &str) -> Result<Vec<f32>, ModelError> {
        Ok(self.embed("query: ", &[query]).map_err(|cause| unusable(&self.source, cause))?.concat())
    }

    pub fn embed_passages(&self, passages: &[&str]) -> Result<Vec<Vec<f32>>, ModelError> {
        self.embed("passage: ", passages).map_err(|cause| unusable(&self.source, cause))
    }

    fn embed(&self, role: &str, texts: &[&str]) -> Result<Vec<Vec<f32>>, Cause> {
        // The E5 family was trained with these prefixes, and its files do not say so.
        let is_e5 = self.source.name.split(|c: char| !c.is_alphanumeric()).any(|word| word == "e5");
        let prefix = if is_e5 { role } else { "" };
        let inputs = texts
            .iter()
            .map(|input| prefix.chars().chain(input.chars().take(MOST_CHARACTERS)).collect::<String>());
        let encodings = self.tokenizer.encode_batch(inputs.collect(), true)?;
        let matrix = |row: fn(&tokenizers::Encoding) -> &[u32]| {
            Tensor::new(
                encodings.iter().map(|encoding| row(encoding).to_vec()).collect::<Vec<_>>(),
                &Device::Cpu,
            )
        };
        let (ids, mask) = (matrix(|it| it.get_ids())?, matrix(|it| it.get_attention_mask())?);
        let states = self.bert.forward(&ids, &ids.zeros_like()?, Some(&mask))?;
        // The sum over the tokens points the same way as their mean.
        let pooled = mask.to_dtype(DType::F32)?.unsqueeze(1)?.matmul(&states)?.squeeze(1)?;
        Ok(pooled.to_vec2()?)
    }
}

fn unusable(source: &Source, cause: Cause) -> ModelError {
    ModelError::Unusable { folder: source.folder.clone(), cause }
}
