//! The embedding model: where it lies, and running it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config};
use tokenizers::{PaddingParams, Tokenizer, TruncationParams};

use super::vectors::Vector;
use crate::store::StoreError;
use crate::{Hint, Signet, text};

/// The weights come last, so a model that has them is whole.
pub(super) const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];
/// Attention costs the square of this; the rest of a long text is found by its keywords.
const MOST_TOKENS: usize = 256;
const MOST_CHARACTERS: usize = MOST_TOKENS * 8;

type Cause = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("cannot download `{url}`: {cause}")]
    Download { url: String, cause: Cause },
    #[error("the embedding model in `{}` cannot be used: {cause}", folder.display())]
    Unusable { folder: PathBuf, cause: Cause },
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Hint for ModelError {
    fn hint(&self) -> Option<String> {
        match self {
            Self::Download { .. } => {
                Some("search uses keywords until `signet memory reindex` succeeds".into())
            }
            Self::Unusable { .. } => Some(format!(
                "`recall.model` must name a BERT model with {}; delete a damaged download and run `signet memory reindex`",
                FILES.join(", ")
            )),
            Self::Store(error) => error.hint(),
            Self::Io(_) => None,
        }
    }
}

/// The model that `recall.model` names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ModelSource {
    pub name: String,
    pub folder: PathBuf,
    /// The name is one on Hugging Face, rather than the user's own folder.
    pub is_download: bool,
}

impl ModelSource {
    pub fn of(signet: &Signet) -> Self {
        let Signet { host, workspace, .. } = signet;
        let name = signet.config().recall.model.clone();
        let own = host.resolve(&name, workspace.root());
        let is_download = !(name.starts_with(['.', '~']) || Path::new(&name).is_absolute() || own.is_dir());
        let downloaded = workspace.state_dir().join("models").join(name.replace(['/', '\\'], "--"));
        Self { name, folder: if is_download { downloaded } else { own }, is_download }
    }

    /// Whether the model loads.
    pub fn check(&self) -> Result<(), ModelError> {
        Model::load(self).map(drop)
    }

    /// What search goes by here, in words.
    pub fn method(&self) -> &'static str {
        if self.is_present() { "meaning and keywords" } else { "keywords" }
    }

    pub fn is_present(&self) -> bool {
        FILES.iter().rev().all(|file| self.folder.join(file).is_file())
    }

    fn unusable(&self, cause: Cause) -> ModelError {
        ModelError::Unusable { folder: self.folder.clone(), cause }
    }
}

pub(super) struct Model {
    source: ModelSource,
    tokenizer: Tokenizer,
    bert: BertModel,
}

impl Model {
    pub fn load(source: &ModelSource) -> Result<Self, ModelError> {
        Self::read(source).map_err(|cause| source.unusable(cause))
    }

    fn read(source: &ModelSource) -> Result<Self, Cause> {
        let [config, tokenizer, weights] = FILES.map(|file| source.folder.join(file));
        let config: Config = serde_json::from_slice(&fs_err::read(config)?)?;
        let (tokenizer, bert) = super::beside(
            || Tokenizer::from_file(tokenizer),
            || {
                // SAFETY: a download replaces the file and never writes into it, and the mapping ends
                // here, once the weights are copied out. Reading the file first would double the time.
                #[allow(unsafe_code)]
                let weights =
                    unsafe { VarBuilder::from_mmaped_safetensors(&[weights], DType::F32, &Device::Cpu) }?;
                BertModel::load(weights, &config)
            },
        );
        let mut tokenizer = tokenizer?;
        let max_length = MOST_TOKENS.min(config.max_position_embeddings);
        tokenizer.with_truncation(Some(TruncationParams { max_length, ..Default::default() }))?;
        tokenizer.with_padding(Some(PaddingParams::default()));
        Ok(Self { source: source.clone(), tokenizer, bert: bert? })
    }

    pub fn embed_query(&self, query: &str) -> Result<Option<Vector>, ModelError> {
        Ok(self.embed("query: ", &[query]).map_err(|cause| self.source.unusable(cause))?.pop())
    }

    pub fn embed_passages(&self, passages: &[&str]) -> Result<Vec<Vector>, ModelError> {
        self.embed("passage: ", passages).map_err(|cause| self.source.unusable(cause))
    }

    fn embed(&self, role: &str, texts: &[&str]) -> Result<Vec<Vector>, Cause> {
        // The E5 family was trained with these prefixes, and its files do not say so.
        let is_e5 = self.source.name.split(|c: char| !c.is_alphanumeric()).any(|word| word == "e5");
        let prefix = if is_e5 { role } else { "" };
        let inputs = texts.iter().map(|input| format!("{prefix}{}", text::cut(input, MOST_CHARACTERS)));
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
        Ok(pooled.to_vec2::<f32>()?.iter().map(|direction| Vector::new(direction)).collect())
    }
}

/// Keeps the model loaded from one search to the next.
#[derive(Default)]
pub struct ModelCache(Mutex<Option<(Arc<Model>, Instant)>>);

impl ModelCache {
    pub(super) fn get(&self, source: &ModelSource) -> Result<Arc<Model>, ModelError> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let model = match slot.take().filter(|(model, _)| model.source == *source) {
            Some((model, _)) => model,
            None => Arc::new(Model::load(source)?),
        };
        *slot = Some((Arc::clone(&model), Instant::now()));
        Ok(model)
    }

    /// Gives the model's memory back if nobody has searched for so long.
    pub fn release_if_idle(&self, idle: Duration) {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if slot.take_if(|(_, used)| used.elapsed() >= idle).is_some() {
            // glibc would keep the freed weights for this process. SAFETY: the call has no precondition.
            #[cfg(all(target_os = "linux", target_env = "gnu"))]
            #[allow(unsafe_code)]
            unsafe {
                libc::malloc_trim(0)
            };
        }
    }
}
