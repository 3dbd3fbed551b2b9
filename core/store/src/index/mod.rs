//! The keyword index and the vectors. They know rows only by number.

mod corpus;
mod keywords;
pub mod models;
pub mod queue;
mod scores;
mod similarity;
mod sketches;
pub(crate) mod terms;
mod update;
mod vectors;
mod work;

pub(crate) use corpus::Corpus;
pub(crate) use keywords::{Keywords, Postings, holding};
pub(crate) use scores::Scores;
pub(crate) use similarity::{Nearest, Similarity};
pub(crate) use terms::is_unspaced;
pub(crate) use update::{Document, add, compact, remove};
pub(crate) use vectors::{Vector, match_with_queue};
pub(crate) use work::WorkTurns;
