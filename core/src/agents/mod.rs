//! Named agents, and turns that Signet starts in a harness.

pub(crate) mod history;
mod launch;
mod roster;
pub(crate) mod runs;
mod task;

pub use launch::{Launch, MESSAGE_LIMIT, RunError, Turn};
pub use roster::{Agent, AgentError, Fields, add, find, list, remove, set};
pub use task::{Task, TaskError};
