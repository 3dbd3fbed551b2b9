//! The BERT encoder, over the arrays of a prepared file.

use crate::architecture::{Architecture, Config, Pooling};
use crate::error::Cause;
use crate::kernels::{self, LayerNorm, Linear, Multiplier, Weights};
use crate::tensors::Tensors;

pub(crate) const WORDS: &str = "embeddings.word_embeddings.weight";
const POSITIONS: &str = "embeddings.position_embeddings.weight";
const TOKEN_TYPES: &str = "embeddings.token_type_embeddings.weight";

pub(crate) struct Bert<'a> {
    architecture: &'a Architecture,
    words: Weights<'a>,
    positions: &'a [f32],
    /// A single text's tokens are all of the first type.
    token_type: &'a [f32],
    norm: LayerNorm<'a>,
    layers: Vec<Layer<'a>>,
}

struct Layer<'a> {
    query: Linear<'a>,
    key: Linear<'a>,
    value: Linear<'a>,
    attention_output: Linear<'a>,
    attention_norm: LayerNorm<'a>,
    intermediate: Linear<'a>,
    output: Linear<'a>,
    output_norm: LayerNorm<'a>,
}

/// What every layer writes over.
#[derive(Default)]
struct Buffers {
    attended: Vec<f32>,
    queries: Vec<f32>,
    keys: Vec<f32>,
    values: Vec<f32>,
    intermediate: Vec<f32>,
    output: Vec<f32>,
}

impl<'a> Bert<'a> {
    /// Fails unless every array is there, and of the right size.
    pub fn new(architecture: &'a Architecture, tensors: &'a Tensors) -> Result<Self, Cause> {
        let config = &architecture.config;
        let width = config.hidden_size;
        let layers = (0..config.num_hidden_layers).map(|number| Layer::new(config, tensors, number));
        Ok(Self {
            architecture,
            words: Weights::new(tensors, WORDS, width)?,
            positions: tensors.sized(POSITIONS, config.max_position_embeddings * width)?,
            token_type: tensors.get(TOKEN_TYPES)?.get(..width).ok_or("it has no token type")?,
            norm: LayerNorm::new(tensors, "embeddings", width, config.layer_norm_eps)?,
            layers: layers.collect::<Result<_, _>>()?,
        })
    }

    /// A vector for each text.
    pub fn encode(mut self, texts: &[Vec<u32>]) -> Result<Vec<Vec<f32>>, Cause> {
        let config = &self.architecture.config;
        let (mut multiplier, mut buffers) = (Multiplier::new(), Buffers::default());
        if texts.len() > 1 {
            for linear in self.layers.iter_mut().flat_map(Layer::linears) {
                linear.pack(&multiplier)?;
            }
        }
        let (mut states, mut vectors) = (Vec::new(), Vec::new());
        for ids in texts {
            states.clear();
            self.look_up(ids, &mut states)?;
            self.norm.apply(&mut states);
            if !states.is_empty() {
                for layer in &self.layers {
                    layer.attend(config, &mut states, &mut multiplier, &mut buffers)?;
                    layer.feed_forward(config, &mut states, &mut multiplier, &mut buffers)?;
                }
            }
            vectors.push(self.pool(&states));
        }
        Ok(vectors)
    }

    fn look_up(&self, ids: &[u32], states: &mut Vec<f32>) -> Result<(), Cause> {
        for (id, position) in ids.iter().zip(self.positions.chunks_exact(self.token_type.len())) {
            let word =
                self.words.row(*id as usize).ok_or("its tokenizer has more tokens than its weights")?;
            states.extend(word.zip(position).zip(self.token_type).map(|((word, at), kind)| word + at + kind));
        }
        Ok(())
    }

    fn pool(&self, states: &[f32]) -> Vec<f32> {
        let width = self.architecture.config.hidden_size;
        let mut tokens = states.chunks_exact(width);
        let mut pooled = tokens.next().map_or_else(|| vec![0.0; width], <[f32]>::to_vec);
        for token in tokens {
            match self.architecture.pooling {
                Pooling::FirstToken => break,
                // The sum points the same way as the mean.
                Pooling::Mean => kernels::add(&mut pooled, token),
                Pooling::Max => {
                    pooled.iter_mut().zip(token).for_each(|(most, value)| *most = most.max(*value))
                }
            }
        }
        pooled
    }
}

impl<'a> Layer<'a> {
    fn new(config: &Config, tensors: &'a Tensors, number: usize) -> Result<Self, Cause> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let name = |part: &str| format!("encoder.layer.{number}.{part}");
        let linear = |part, inputs, outputs| Linear::new(tensors, &name(part), inputs, outputs);
        let norm = |part| LayerNorm::new(tensors, &name(part), width, config.layer_norm_eps);
        Ok(Self {
            query: linear("attention.self.query", width, width)?,
            key: linear("attention.self.key", width, width)?,
            value: linear("attention.self.value", width, width)?,
            attention_output: linear("attention.output.dense", width, width)?,
            attention_norm: norm("attention.output")?,
            intermediate: linear("intermediate.dense", width, inner)?,
            output: linear("output.dense", inner, width)?,
            output_norm: norm("output")?,
        })
    }

    fn linears(&mut self) -> [&mut Linear<'a>; 6] {
        let Self { query, key, value, attention_output, intermediate, output, .. } = self;
        [query, key, value, attention_output, intermediate, output]
    }

    fn attend(
        &self,
        config: &Config,
        states: &mut [f32],
        multiplier: &mut Multiplier,
        buffers: &mut Buffers,
    ) -> Result<(), Cause> {
        let Buffers { queries, keys, values, attended, output, .. } = buffers;
        multiplier.linear(&self.query, states, queries)?;
        multiplier.linear(&self.key, states, keys)?;
        multiplier.linear(&self.value, states, values)?;
        attended.resize(states.len(), 0.0);
        multiplier.attend(
            [queries, keys, values],
            config.hidden_size,
            config.num_attention_heads,
            attended,
        )?;
        multiplier.linear(&self.attention_output, attended, output)?;
        kernels::add(states, output);
        self.attention_norm.apply(states);
        Ok(())
    }

    fn feed_forward(
        &self,
        config: &Config,
        states: &mut [f32],
        multiplier: &mut Multiplier,
        buffers: &mut Buffers,
    ) -> Result<(), Cause> {
        let Buffers { intermediate, output, .. } = buffers;
        multiplier.linear(&self.intermediate, states, intermediate)?;
        kernels::activate(config.hidden_act, intermediate);
        multiplier.linear(&self.output, intermediate, output)?;
        kernels::add(states, output);
        self.output_norm.apply(states);
        Ok(())
    }
}
