//! Finding memories and turns: by keywords always, and by meaning where the model is present.

mod download;
mod embedding;
pub(crate) mod index;
mod keywords;
mod model;
mod ranking;
mod relevance;
mod scores;
mod search;
mod terms;
mod vectors;

use std::{panic, thread};

pub use download::download;
pub use embedding::{Coverage, Embedding, coverage};
pub use model::{ModelCache, ModelError, ModelSource};
pub(crate) use relevance::relevant;
use rusqlite::Connection;
pub use search::{Hit, Query, Results, search};
pub(crate) use terms::is_unspaced;
pub(crate) use vectors::match_with_queue;

use crate::store::StoreError;
use crate::store::shelf::Shelves;

/// The visible rows that hold every word of `phrase`, in any order.
pub(crate) fn holding(
    db: &Connection,
    corpus: index::Corpus,
    shelves: &Shelves,
    phrase: &str,
) -> Result<Vec<i64>, StoreError> {
    keywords::Keywords::new(db, corpus, shelves).holding_all(&terms::of_query(phrase))
}

/// Runs `there` on another thread while `here` runs on this one.
fn beside<A: Send, B>(there: impl FnOnce() -> A + Send, here: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let (there, here) = (scope.spawn(there), here());
        (there.join().unwrap_or_else(|fault| panic::resume_unwind(fault)), here)
    })
}
