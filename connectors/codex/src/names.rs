//! The names that the parts of this connector share.

pub const ID: &str = "codex";
pub const MARKETPLACE: &str = "signet-briefing";
pub const PLUGIN: &str = "signet@signet-briefing";
