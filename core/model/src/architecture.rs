//! What a model's small files say of its shape, and whether it is one that we run.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::Cause;
use crate::source::{CONFIG, MODULES, POOLING, SENTENCE_CONFIG};

#[derive(Serialize, Deserialize)]
pub(crate) struct Architecture {
    pub config: Config,
    pub pooling: Pooling,
    /// The longest input that the model was made for.
    pub most_tokens: usize,
}

/// The fields are named as in `config.json`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Config {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub max_position_embeddings: usize,
    pub layer_norm_eps: f32,
    pub hidden_act: Activation,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Activation {
    Gelu,
    #[serde(alias = "geluapproximate", alias = "gelu_pytorch_tanh")]
    GeluNew,
    Relu,
}

/// How the tokens' vectors become the text's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Pooling {
    Mean,
    FirstToken,
    Max,
}

impl Architecture {
    pub fn read(folder: &Path) -> Result<Self, Cause> {
        let config = read_config(folder)?;
        let trained_for = optional::<Value>(folder, SENTENCE_CONFIG)?["max_seq_length"].as_u64();
        let most_tokens =
            config.max_position_embeddings.min(trained_for.map_or(usize::MAX, |it| it as usize));
        check_modules(folder)?;
        Ok(Self { config, pooling: read_pooling(folder)?, most_tokens })
    }
}

fn read_config(folder: &Path) -> Result<Config, Cause> {
    let config: Value = json(folder, CONFIG)?;
    for (key, supported) in [("model_type", "bert"), ("position_embedding_type", "absolute")] {
        if let Some(found) = config[key].as_str()
            && found != supported
        {
            return Err(format!("its `{key}` is `{found}`, not `{supported}`").into());
        }
    }
    let config: Config = serde_json::from_value(config).map_err(|error| format!("`{CONFIG}`: {error}"))?;
    let sizes = [config.hidden_size, config.intermediate_size, config.max_position_embeddings];
    if sizes.contains(&0) || !config.hidden_size.is_multiple_of(config.num_attention_heads) {
        return Err(format!("the sizes in `{CONFIG}` do not fit together").into());
    }
    Ok(config)
}

fn check_modules(folder: &Path) -> Result<(), Cause> {
    for module in optional::<Vec<Value>>(folder, MODULES)? {
        let kind = module["type"].as_str().and_then(|path| path.rsplit('.').next()).unwrap_or_default();
        if !matches!(kind, "Transformer" | "Pooling" | "Normalize") {
            return Err(format!("it has a `{kind}` module").into());
        }
    }
    Ok(())
}

/// sentence-transformers has written the mode both as one flag for each and as a name.
fn read_pooling(folder: &Path) -> Result<Pooling, Cause> {
    let settings: Map<String, Value> = optional(folder, POOLING)?;
    let flags = settings.iter().filter(|(_, is_on)| **is_on == true);
    let mut modes: Vec<_> = flags.filter_map(|(key, _)| key.strip_prefix("pooling_mode_")).collect();
    modes.extend(settings.get("pooling_mode").map(|mode| mode.as_str().unwrap_or("several modes")));
    match modes[..] {
        [] | ["mean" | "mean_tokens" | "mean_sqrt_len_tokens"] => Ok(Pooling::Mean),
        ["cls" | "cls_token"] => Ok(Pooling::FirstToken),
        ["max" | "max_tokens"] => Ok(Pooling::Max),
        _ => Err(format!("it pools by `{}`", modes.join("` and `")).into()),
    }
}

fn json<T: DeserializeOwned>(folder: &Path, file: &str) -> Result<T, Cause> {
    serde_json::from_slice(&fs_err::read(folder.join(file))?)
        .map_err(|error| format!("`{file}`: {error}").into())
}

fn optional<T: DeserializeOwned + Default>(folder: &Path, file: &str) -> Result<T, Cause> {
    if folder.join(file).exists() { json(folder, file) } else { Ok(T::default()) }
}
