//! Text to vectors, with a BERT model from a folder, and the download that fills such a folder.

mod bert;
mod cache;
mod download;
mod error;
mod source;

pub use bert::Model;
pub use cache::ModelCache;
pub use download::download;
pub use error::ModelError;
pub use source::{FILES, Source};
