//! The system prompt, which opens the briefing.

use super::Request;
use crate::Role;

/// What `prompts/system.md` replaces.
pub const TEMPLATE: &str = include_str!("wording/system.md");

const TOOLS_HEADING: &str = "Tools (your harness prefixes these names with `signet` in its own way):";

/// The template for this role, and its origin. The short ones cannot be replaced, since a user's own
/// may say what a guest should not hear.
pub(super) fn template(request: &Request) -> (String, String) {
    let built_in = |text: &str| ("built in".into(), text.into());
    match request.caller.role {
        Role::Guest => built_in(include_str!("wording/system-guest.md")),
        Role::Flush => built_in(include_str!("wording/system-flush.md")),
        Role::Lead | Role::Worker => {
            let path = request.signet.workspace.system_prompt_file();
            let own = request.or_report(request.signet.read_text(&path)).flatten();
            own.filter(|text| !text.trim().is_empty())
                .map_or_else(|| built_in(TEMPLATE), |text| (request.signet.origin(&path), text))
        }
    }
}

/// The value of `{{tools}}`: a line for each tool that this session has and that asks for one.
pub(super) fn tool_guidance(request: &Request) -> String {
    let tools = request.tools().iter();
    let lines: String =
        tools.filter_map(|tool| Some(format!("\n- {}: {}", tool.name, tool.guidance.as_ref()?))).collect();
    if lines.is_empty() { lines } else { format!("{TOOLS_HEADING}{lines}") }
}
