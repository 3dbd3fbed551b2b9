//! Making, from a model's published files, the one file that is mapped and run.

use std::io::Write;

use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use crate::architecture::Architecture;
use crate::bert::WORDS;
use crate::error::{Cause, ModelError};
use crate::kernels::{Linear, Weights};
use crate::pins::sha256;
use crate::source::{Source, WEIGHTS};
use crate::tensors::{self, Draft};
use crate::tokenizer::Tokenizer;

/// Raise it when the file's layout changes, and every model is prepared again.
const LAYOUT: u32 = 2;

#[derive(Serialize, Deserialize)]
pub(crate) struct Header {
    layout: u32,
    stamp: String,
    /// The SHA-256 of the published weights.
    pub weights: String,
    pub architecture: Architecture,
    pub tokenizer: Tokenizer,
}

impl Header {
    pub fn is_current(&self, source: &Source) -> bool {
        self.layout == LAYOUT && self.stamp == source.stamp()
    }
}

/// Waits until no other process is preparing this model, and keeps others out until it is dropped.
pub(crate) fn take_turn(source: &Source) -> std::io::Result<fs_err::File> {
    let lock = fs_err::File::create(source.prepared.with_added_extension("lock"))?;
    lock.file().lock()?;
    Ok(lock)
}

pub(crate) fn prepare(source: &Source) -> Result<(), ModelError> {
    let bytes = convert(source).map_err(|cause| source.unusable(cause))?;
    let partial = source.prepared.with_added_extension("partial");
    let mut file = fs_err::File::create(&partial)?;
    file.write_all(&bytes)?;
    file.sync_all()?;
    Ok(fs_err::rename(partial, &source.prepared)?)
}

fn convert(source: &Source) -> Result<Vec<u8>, Cause> {
    let (stamp, mut draft) = (source.stamp(), Draft::default());
    let architecture = Architecture::read(&source.folder)?;
    let tokenizer = Tokenizer::prepare(&source.folder, &mut draft)?;
    let published = tensors::map(&source.folder.join(WEIGHTS))?;
    add_weights(&published, &mut draft).map_err(|cause| format!("`{WEIGHTS}`: {cause}"))?;
    let header = Header { layout: LAYOUT, stamp, weights: sha256(&published), architecture, tokenizer };
    draft.into_bytes(serde_json::to_string(&header)?)
}

fn add_weights(published: &[u8], draft: &mut Draft) -> Result<(), Cause> {
    for (name, tensor) in SafeTensors::deserialize(published)?.iter() {
        // Checkpoints with a head put the encoder under `bert`, and the oldest have TensorFlow's names.
        let name = name.trim_start_matches("bert.").replace(".gamma", ".weight").replace(".beta", ".bias");
        if !name.starts_with("embeddings.") && !name.starts_with("encoder.") || name.ends_with("_ids") {
            continue;
        }
        let (data, floats) = (tensor.data(), decoder(tensor.dtype())?);
        match *tensor.shape() {
            [rows, columns] if rows * columns > 0 && name == WORDS => {
                Weights::prepare(&name, data.chunks(data.len() / rows).map(floats), i8::MAX, draft);
            }
            [rows, columns] if rows * columns > 0 && name.starts_with("encoder.") => {
                Linear::prepare(&name, &floats(data), columns, draft);
            }
            _ => draft.add_floats(&name, &floats(data)),
        }
    }
    Ok(())
}

type Decoder = fn(&[u8]) -> Vec<f32>;

fn decoder(dtype: Dtype) -> Result<Decoder, Cause> {
    Ok(match dtype {
        Dtype::F32 => |bytes| bytes.as_chunks().0.iter().map(|it| f32::from_le_bytes(*it)).collect(),
        Dtype::F16 => |bytes| bytes.as_chunks().0.iter().map(|it| f16::from_le_bytes(*it).into()).collect(),
        Dtype::BF16 => |bytes| bytes.as_chunks().0.iter().map(|it| bf16::from_le_bytes(*it).into()).collect(),
        other => return Err(format!("its numbers are {other}").into()),
    })
}
