//! Joining the embedding model to the store: which model serves, searching with it, and filling in vectors.

mod close;
mod embedder;
mod error;
mod language;
mod models;
mod thresholds;

pub use embedder::Embedder;
pub use error::RecallError;
pub use language::suggested_model;
pub use models::{Recall, Results, Serving};
