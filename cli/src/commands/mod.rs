//! One file a command: its arguments, a call into `core`, and what it prints.

pub mod agent;
pub mod carry_on;
pub mod completions;
pub mod config;
pub mod dashboard;
pub mod doctor;
pub mod forget;
pub mod heartbeat;
pub mod hook;
pub mod install;
pub mod mcp;
pub mod memory;
mod misplaced;
pub mod project;
pub mod prompt;
pub mod recall;
pub mod remember;
mod review;
pub mod run;
pub mod secret;
pub mod session;
pub mod status;
pub mod store;
pub mod sync;
