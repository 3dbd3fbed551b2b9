//! Getting conversations into the store: at a turn's end, and afterwards where no hook came.

mod catch_up;
mod excluded;
mod turns;
pub(crate) mod work;

pub use catch_up::{catch_up, catch_up_everywhere, sessions_behind};
pub(crate) use turns::{Capture, Fate, decide_waiting};
