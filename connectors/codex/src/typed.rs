//! Telling what the user typed from what Codex and its editors send under their name.

/// How a text starts of which the user typed nothing.
const NOTICES: [&str; 11] = [
    "<environment_context>",
    "<user_instructions>",
    "<user_shell_command>",
    "<user_action>",
    "<turn_aborted>",
    "<subagent_notification>",
    "<hook_prompt",
    "<skill>",
    "# AGENTS.md instructions",
    "PLEASE IMPLEMENT THIS PLAN:",
    "A previous agent produced the plan below",
];

/// How an editor's context starts. The prompt follows under a heading of its own.
const CONTEXTS: [&str; 3] =
    ["# Context from my IDE setup:", "# Files mentioned by the user:", "# Selected text:"];

/// The user's part of a prompt, which may be empty.
pub fn words(text: &str) -> &str {
    let text = text.trim();
    if text == "Implement the plan." || NOTICES.iter().any(|start| text.starts_with(start)) {
        return "";
    }
    if CONTEXTS.iter().any(|start| text.starts_with(start)) {
        return text.rsplit_once("## My request for Codex:").map_or("", |(_, request)| request.trim());
    }
    text
}
