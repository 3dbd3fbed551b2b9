//! Named agents, and turns that Signet starts in a harness.

mod roster;
pub(crate) mod runs;

pub use roster::{Agent, AgentError, Fields, add, find, list, remove, set};
