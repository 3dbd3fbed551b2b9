//! Signet above its store: the briefing, configuration, hooks, tools, agents and installation.
//! `docs/architecture.md` is the map.
//!
//! This crate knows no harness by name, and reads neither the environment nor the clock: both
//! arrive in a [`Host`](signet_harness::Host).

pub mod agents;
mod archive;
pub mod briefing;
pub mod callers;
pub mod capture;
pub mod config;
pub mod curation;
pub mod doctor;
pub mod file_history;
pub mod hand_off;
mod harnesses;
pub mod heartbeat;
pub mod history;
pub mod hook;
pub mod install;
pub mod migrate;
pub mod mirror;
pub mod onboarding;
pub mod process;
pub mod projects;
pub mod prompt;
pub mod recall;
pub mod recording_model;
mod signet;
pub mod sync;
pub mod tools;
pub mod versions;
pub mod workspace;

pub use harnesses::{Harnesses, UnknownHarness};
pub use signet::Signet;
