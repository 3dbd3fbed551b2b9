//! Named agents, and turns that Signet starts in a harness.

mod dispatch;
mod history;
mod launch;
mod open;
mod roster;
mod task;

pub use dispatch::dispatch;
pub use launch::{Invocation, Launch, MESSAGE_LIMIT, RunError};
pub use open::{Resumption, continuing, takes_hand_off};
pub(crate) use roster::check;
pub use roster::{AgentError, Fields, add, find, remove, set};
pub use signet_store::agents::{Agent, list};
pub use task::{Task, TaskError};
