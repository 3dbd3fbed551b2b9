//! The conversation in the rows of Claude Code's transcript.

use serde_json::Value;
use signet_harness::row::{self, items, string};
use signet_harness::{Entry, Namer, Relation, Speaker};

use crate::{typed, work};

pub fn entries(line: &str) -> Vec<Entry> {
    if is_only_tool_traffic(line) {
        if let Some(outcome) = work::plain_outcome(line) {
            return vec![Entry::work(outcome)];
        }
        if !row::has_any(line, &[r#""tool_use_id":"#]) && !row::has_any(line, &work::TOOL_NAMES) {
            return Vec::new();
        }
    }
    let row = row::parse(line);
    // Early releases wrote a subagent's rows into its parent's file. In a file of their own they name the agent.
    if row["isSidechain"] == true && row["agentId"].is_null() {
        return Vec::new();
    }
    let content = &row["message"]["content"];
    let is_synthetic = row["isApiErrorMessage"] == true || row["message"]["model"] == "<synthetic>";

    // `during` is what the row says by way of a tool.
    let (mut during, mut said) = (None, None);
    match string(&row["type"]) {
        "custom-title" => {
            return Entry::title(Namer::User, string(&row["customTitle"])).into_iter().collect();
        }
        "ai-title" => return Entry::title(Namer::Harness, string(&row["aiTitle"])).into_iter().collect(),
        "user" | "assistant" if !row::is_known_content(content) => said = Some(Entry::unread()),
        "user" if row["isCompactSummary"] == true => {
            said = Some(Entry::compaction(Some(summary(&row::texts(content).join("\n")))));
        }
        "user" | "assistant" if is_synthetic || is_from_harness(&row) => {}
        "user" => {
            during = Entry::interjection(replies_to_tools(&row));
            said =
                if has_tool_result(content) { Entry::interjection(words(content)) } else { prompt(content) };
        }
        "assistant" => {
            during = question_or_plan(content);
            said = Entry::message(Speaker::Assistant, row::texts(content).join("\n"));
        }
        "attachment" => said = queued_message(&row["attachment"]),
        // These hold a `message` too, which may be the briefing.
        "api-request-blob" | "progress" | "system" => {}
        _ if row::names_a_speaker(line) => said = Some(Entry::unread()),
        _ => {}
    }

    let (key, at) = (row["uuid"].as_str(), row::time(&row["timestamp"]));
    let origin = row["forkedFrom"]["sessionId"].as_str();
    let mut entries = Vec::new();
    entries.extend(origin.map(|origin| Entry::parent(origin.into(), Relation::Fork)));
    entries.extend(step(&row).map(|step| step.part_of(key, "step", at)));
    entries.extend(said.map(|said| said.known_as(key.map(str::to_owned), at)));
    entries.extend(during.map(|during| during.part_of(key, "tool", at)));
    for (place, work) in work::in_row(&row).into_iter().enumerate() {
        entries.push(Entry::work(work).part_of(key, &format!("work{place}"), at));
    }
    entries
}

fn is_only_tool_traffic(line: &str) -> bool {
    if row::has_any(line, &[r#""tool_use_id":"#]) {
        !row::has_any(line, &[r#""text":"#, r#""answers":"#, "the user said:", "queued_command"])
    } else if row::has_any(line, &[r#""input":"#]) {
        !row::has_any(line, &[r#""text":"#, "AskUserQuestion", "ExitPlanMode"])
    } else {
        false
    }
}

/// `message` is a row, or a queued message.
fn is_from_harness(message: &Value) -> bool {
    message["isMeta"] == true || message["origin"]["kind"].as_str().is_some_and(|kind| kind != "human")
}

fn has_tool_result(content: &Value) -> bool {
    items(content).iter().any(|block| block["type"] == "tool_result")
}

/// Only a user's own row shows a rewind. Parallel tool calls and late notices branch the tree too.
fn step(row: &Value) -> Option<Entry> {
    let content = &row["message"]["content"];
    if row["type"] != "user" || has_tool_result(content) || row["isCompactSummary"] == true {
        return None;
    }
    let texts = row::texts(content);
    let is_users = |text: &&str| {
        !typed::words(text).is_empty() || text.starts_with("<command-") || text.starts_with("<bash-input>")
    };
    // A command that Claude Code runs itself is preceded by a caveat.
    let is_caveat = texts.iter().any(|text| text.starts_with("<local-command-caveat>"));
    let is_prompt = !is_from_harness(row) && (texts.is_empty() || texts.iter().any(is_users));
    if !is_caveat && !is_prompt {
        return None;
    }
    match row.get("parentUuid")? {
        Value::String(parent) => Some(Entry::step_after(parent)),
        // Before 2.0, `/clear` started a second root in the same file.
        Value::Null if !string(&row["version"]).starts_with(['0', '1']) => Some(Entry::step_after("")),
        _ => None,
    }
}

fn prompt(content: &Value) -> Option<Entry> {
    match row::texts(content).into_iter().find_map(typed::command) {
        Some(command) => Some(Entry::command(command)),
        None => Entry::message(Speaker::User, words(content)),
    }
}

fn words(content: &Value) -> String {
    let typed = row::texts(content).into_iter().map(typed::words);
    typed.filter(|words| !words.is_empty()).collect::<Vec<_>>().join("\n")
}

/// A message that was typed during a turn, and taken into it.
fn queued_message(attachment: &Value) -> Option<Entry> {
    let is_prompt = matches!(attachment["commandMode"].as_str(), None | Some("prompt"));
    if attachment["type"] != "queued_command" || !is_prompt || is_from_harness(attachment) {
        return None;
    }
    Entry::interjection(words(&attachment["prompt"]))
}

/// The user's reasons for refusing tool calls, and their answers to the agent's questions.
fn replies_to_tools(row: &Value) -> String {
    let mut lines = Vec::new();
    for block in items(&row["message"]["content"]) {
        if block["type"] == "tool_result" && block["is_error"] == true {
            lines.extend(row::texts(&block["content"]).into_iter().filter_map(typed::refusal));
        }
    }
    let result = &row["toolUseResult"];
    if result["questions"].is_array()
        && let Some(answers) = result["answers"].as_object()
    {
        for (question, answer) in answers {
            lines.extend(answer.as_str());
            lines.extend(items(answer).iter().filter_map(Value::as_str));
            lines.extend(result["annotations"][question]["notes"].as_str());
        }
    }
    lines.join("\n")
}

fn question_or_plan(content: &Value) -> Option<Entry> {
    let (mut parts, mut has_plan) = (Vec::new(), false);
    for call in items(content).iter().filter(|block| block["type"] == "tool_use") {
        match string(&call["name"]) {
            "AskUserQuestion" => parts.push(row::questions(&call["input"]["questions"])),
            "ExitPlanMode" => {
                parts.push(string(&call["input"]["plan"]).to_owned());
                has_plan = true;
            }
            _ => {}
        }
    }
    if has_plan {
        Entry::plan(parts.join("\n"))
    } else {
        Entry::message(Speaker::Assistant, parts.join("\n"))
    }
}

/// A compaction's summary, without the directions to the model that surround it.
fn summary(text: &str) -> String {
    let text = match text.split_once("\n\n") {
        Some((opening, rest)) if opening.starts_with("This session is being continued") => rest,
        _ => text,
    };
    let text =
        text.rsplit_once("\n\nIf you need specific details from before").map_or(text, |(kept, _)| kept);
    let reminder =
        text.strip_prefix("<system-reminder>").and_then(|rest| rest.split_once("</system-reminder>"));
    reminder.map_or(text, |(_, rest)| rest).trim().trim_start_matches("Summary:").trim().to_owned()
}
