//! The keyword index and the vectors. They know rows only by number.

mod corpus;
mod keywords;
pub mod queue;
mod scores;
pub(crate) mod terms;
mod update;
pub(crate) mod vectors;

pub(crate) use corpus::Corpus;
pub(crate) use keywords::{Keywords, Postings, holding};
pub(crate) use scores::Scores;
pub(crate) use terms::is_unspaced;
pub(crate) use update::{Document, add, compact, remove};
pub(crate) use vectors::match_with_queue;
