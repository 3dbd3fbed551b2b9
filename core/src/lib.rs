//! All of Signet that is true of every harness. `docs/architecture.md` is the map.
//!
//! This crate knows no harness by name, and reads neither the environment nor the clock: both
//! arrive in a [`Host`].

pub mod agents;
pub mod briefing;
pub mod caller;
pub mod config;
pub mod connector;
pub mod doctor;
pub mod erasure;
pub mod files;
pub mod graph;
pub mod heartbeat;
pub mod hint;
pub mod hook;
pub mod host;
pub mod install;
pub mod memory;
pub mod migrate;
pub mod process;
pub mod prompt;
pub mod recall;
pub mod recovery;
pub mod secrets;
pub mod sessions;
mod signet;
pub mod store;
pub mod text;
pub mod tools;
pub mod workspace;

pub use caller::{Caller, Role};
pub use hint::Hint;
pub use host::Host;
pub use signet::{Signet, UnknownHarness};
