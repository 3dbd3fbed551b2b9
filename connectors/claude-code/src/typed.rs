//! Telling what the user typed from what Claude Code files under their name.

/// Claude Code puts these before a prompt, in the same text.
const CONTEXT_TAGS: [&str; 5] =
    ["system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "user-prompt-submit-hook"];

/// How a text starts of which the user typed nothing.
const NOTICES: [&str; 14] = [
    "<command-",
    "<local-command-",
    "<bash-",
    "<ide_",
    "<system-reminder>",
    "<task-notification>",
    "<teammate-message",
    "<cross-session-message",
    "<agent-message",
    "Another Claude session sent a message",
    "[Request interrupted",
    "Operation stopped by hook:",
    "Stop hook feedback:",
    "Caveat: The messages below were generated",
];

/// The user's part of a prompt, which may be empty.
pub fn words(text: &str) -> &str {
    let text = without_context(text);
    if NOTICES.iter().any(|start| text.starts_with(start)) {
        return "";
    }
    if text.starts_with("Implement the following plan:\n") {
        return text.rsplit_once("\n\nUser feedback on this plan: ").map_or("", |(_, feedback)| feedback);
    }
    text
}

/// A slash command as it was typed, if it has arguments that say something about the work.
pub fn command(text: &str) -> Option<String> {
    const SETTINGS: [&str; 6] = ["model", "effort", "theme", "color", "resume", "rename"];
    let text = without_context(text);
    if !text.starts_with("<command-") {
        return None;
    }
    let name = inside(text, "command-name")?.trim_start_matches('/');
    let arguments = inside(text, "command-args")?;
    if arguments.is_empty() || SETTINGS.contains(&name) { None } else { Some(format!("/{name} {arguments}")) }
}

/// The reason that the user gave for refusing a tool call, from that call's result.
pub fn refusal(result: &str) -> Option<&str> {
    const OPENINGS: [&str; 2] =
        ["The user doesn't want to proceed", "Permission for this tool use was denied"];
    if !OPENINGS.iter().any(|opening| result.starts_with(opening)) {
        return None;
    }
    let (_, reason) = result.split_once("the user said:")?;
    let reason = reason.split_once("\n\nNote: The user's next message").map_or(reason, |(typed, _)| typed);
    Some(without_context(reason))
}

fn without_context(text: &str) -> &str {
    let mut text = text.trim();
    while let Some(rest) = CONTEXT_TAGS.iter().find_map(|tag| after_block(text, tag)) {
        text = rest.trim_start();
    }
    while text.ends_with("</system-reminder>")
        && let Some((before, _)) = text.rsplit_once("\n<system-reminder>")
    {
        text = before.trim_end();
    }
    text
}

fn after_block<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let body = text.strip_prefix('<')?.strip_prefix(tag)?.strip_prefix('>')?;
    Some(body.split_once(&format!("</{tag}>"))?.1)
}

fn inside<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{tag}>"))?;
    Some(rest.rsplit_once(&format!("</{tag}>"))?.0.trim())
}
