//! Black-box tests of the `signet` executable, a module for each subject.
#![allow(clippy::unwrap_used, clippy::expect_used)]

mod agents;
mod architecture;
mod backups;
mod briefing;
mod command_line;
mod configuration;
mod connectors;
mod dashboard;
mod doctor;
mod faults;
mod format_1;
mod hooks;
mod import;
mod install;
mod large_inputs;
mod memory;
mod settings_in_doubt;
mod snapshots;
mod support;
mod systems;
