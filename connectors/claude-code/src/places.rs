//! The names and places that the parts of this connector share.

use std::path::PathBuf;

use signet_harness::host::Host;

pub const ID: &str = "claude-code";

/// What Claude Code puts before the name of a tool from our plugin.
pub const TOOL_PREFIX: &str = "mcp__plugin_signet_signet__";

/// Where Claude Code keeps its state, and the user's MCP servers.
pub fn state_file(host: &Host) -> PathBuf {
    host.path_var("CLAUDE_CONFIG_DIR").unwrap_or_else(|| host.home.clone()).join(".claude.json")
}
