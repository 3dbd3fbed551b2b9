//! Finding memories and turns: by keywords always, and by meaning where a model is given.

mod close;
mod hit;
mod query;
mod ranking;
mod relevance;
mod sample;

pub use close::{Closeness, Pair, REVIEWED, close_pairs, close_to, keep_both};
pub use hit::Hit;
pub use query::{Encoder, Query, search};
pub use relevance::relevant;
pub use sample::sample;
