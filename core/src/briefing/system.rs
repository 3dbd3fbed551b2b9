//! The system prompt, which opens the briefing.

use signet_harness::{Role, injected};

use super::request::Request;
use crate::recall::Recall;

/// What `prompts/system.md` replaces.
pub(super) fn default_template() -> String {
    injected::Briefing::opening(include_str!("wording/system.md"))
}

const TOOLS_HEADING: &str = "Tools (your harness prefixes these names with `signet` in its own way):";

/// The template for this role, and its origin. The short ones cannot be replaced, since a user's own
/// may say what a guest should not hear.
pub(super) fn template(request: &Request) -> (String, String) {
    let built_in = |text: String| ("built in".into(), text);
    match request.caller.role {
        Role::Guest => built_in(injected::Briefing::opening(include_str!("wording/system-guest.md"))),
        Role::Flush => built_in(injected::Briefing::opening(include_str!("wording/system-flush.md"))),
        Role::Lead | Role::Worker => {
            let path = request.signet.workspace.system_prompt_file();
            match request.or_report(request.signet.drafts.read_text(&path)).flatten() {
                Some(own) if !own.trim().is_empty() => (request.signet.show(&path), own),
                _ => built_in(default_template()),
            }
        }
    }
}

/// The value of `{{tools}}`: a line for each tool that this session has and that asks for one.
pub(super) fn tool_guidance(request: &Request) -> String {
    let (tools, method) = (request.tools().iter(), Recall::of(request.signet).method());
    let lines: String =
        tools.filter_map(|tool| Some(format!("\n- {}: {}", tool.name, tool.guidance(method)?))).collect();
    if lines.is_empty() { lines } else { format!("{TOOLS_HEADING}{lines}") }
}
