//! The one list of harnesses. Help, tests and the benchmark derive from it.

use signet_core::Harnesses;

pub const HARNESSES: Harnesses = Harnesses(&[
    &signet_claude_code::ClaudeCode,
    &signet_codex::Codex,
    &signet_opencode::OpenCode,
    &signet_openclaw::OpenClaw,
    &signet_oh_my_pi::OhMyPi,
    &signet_pi::Pi,
]);
/// For a help text: `claude-code, codex, ...`.
pub fn listed() -> String {
    HARNESSES.ids().join(", ")
}
