//! Text to vectors, with a BERT model from a folder, and the download that fills such a folder.

mod architecture;
mod bert;
mod download;
mod error;
mod hub;
mod kernels;
mod model;
mod normalizer;
mod pins;
mod pre_tokenizer;
mod prepare;
mod source;
mod tensors;
mod tokenizer;
mod vocabulary;

pub use download::download;
pub use error::ModelError;
pub use hub::Hub;
pub use model::Model;
pub use pins::{MINILM, MULTILINGUAL_MINILM, Pin};
pub use source::{REQUIRED_FILES, Source};
