//! Finding memories and turns: by keywords always, and by meaning where a model is given.

mod close;
mod everyday;
mod hit;
mod listing;
mod literals;
mod meaning;
mod newer;
mod pointers;
mod prompt;
mod query;
mod ranking;
mod relevance;
mod sample;
mod timing;
mod variants;
mod words;

pub use close::{Closeness, Pair, REVIEWED, close_pairs, close_to, keep_both};
pub use hit::Hit;
pub use meaning::{Encoder, Thresholds};
pub use prompt::{Prompt, Relevant, relevant};
pub use query::{Query, search};
pub use sample::sample;
