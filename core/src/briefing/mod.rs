//! The briefing: the built-in sections and the user's, registered with the engine and assembled.

mod assemble;
mod builtin;
mod configured;
mod copy;
mod editable;
mod explain;
mod gives_way;
mod heartbeat;
mod identity;
mod memories;
mod orchestration;
mod outcome;
mod pins;
mod reach;
mod recent_sessions;
mod request;
mod rewrite;
mod skills;
mod system;
mod variables;

pub(crate) use assemble::fault_notice;
pub use assemble::{ROOM_FOR_PINS, assemble, contexts, inspect, pins_left_out};
pub use copy::{CopyError, write_copy};
pub use editable::{EditError, Editable, Loaded};
pub use explain::{Report, Row};
pub use outcome::{Briefing, Broken, Fault, FaultSource};
pub use request::Options;
