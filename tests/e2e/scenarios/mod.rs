//! What is tried in the harnesses. A real turn is slow, so each proves several things.

pub mod briefing;
pub mod install;
