//! The conversation in the rows of an oh-my-pi session file.

use serde_json::Value;
use signet_harness::row::{self, items, string};
use signet_harness::session_tree::{RowEntries, text_of};
use signet_harness::{Entry, Namer, Speaker};

use crate::work;

pub fn entries(line: &str) -> Vec<Entry> {
    if is_tool_output(line) {
        return Vec::new();
    }
    let row = row::parse(line);
    // `--from-claude` and `--from-codex` copy a session, which is that harness's to give.
    if ["claude-", "codex-"].iter().any(|source| string(&row["id"]).starts_with(source))
        && row["type"] != "session"
    {
        return Vec::new();
    }
    let message = &row["message"];

    let mut asked = None;
    let said = match (string(&row["type"]), string(&message["role"])) {
        ("title" | "title_change" | "session", _) => title(&row),
        ("message", "user" | "assistant") if !row::is_known_content(&message["content"]) => {
            Some(Entry::unread())
        }
        ("message", _) if message["synthetic"] == true => None,
        ("message", "user") if message["attribution"] == "agent" => None,
        ("message", "user") => Entry::message(Speaker::User, text_of(message)),
        ("message", "assistant") => {
            asked = Entry::message(Speaker::Assistant, questions(&message["content"]));
            Entry::message(Speaker::Assistant, text_of(message))
        }
        ("message", "toolResult") if message["toolName"] == "ask" => {
            Entry::interjection(answers(&message["details"]))
        }
        ("custom_message", _) => skill_command(&row),
        ("compaction", _) => Some(compaction(&row)),
        ("message", "") => Some(Entry::unread()),
        ("message" | "custom" | "session_init", _) => None,
        _ if row::names_a_speaker(line) => Some(Entry::unread()),
        _ => None,
    };

    let mut gathered = RowEntries::of(&row, can_start_branch(&row));
    gathered.add(said);
    gathered.add_part("asked", asked);
    gathered.add_work(work::in_message(message));
    gathered.entries
}

fn is_tool_output(line: &str) -> bool {
    row::has_any(line, &[r#""toolCallId":"#])
        && !row::has_any(line, &[r#""ask""#, r#""compaction""#])
        && !row::has_any(line, &work::TOOL_NAMES)
}

fn can_start_branch(row: &Value) -> bool {
    match string(&row["type"]) {
        "message" => row["message"]["role"] == "user",
        "custom_message" => row["customType"] == "skill-prompt",
        "branch_summary" | "model_change" | "thinking_level_change" => true,
        _ => false,
    }
}

fn title(row: &Value) -> Option<Entry> {
    let is_users = row["source"] == "user" || row["titleSource"] == "user";
    Entry::title(if is_users { Namer::User } else { Namer::Harness }, string(&row["title"]))
}

fn questions(content: &Value) -> String {
    let calls = items(content).iter().filter(|block| block["type"] == "toolCall" && block["name"] == "ask");
    calls.map(|call| row::questions(&call["arguments"]["questions"])).collect::<Vec<_>>().join("\n")
}

fn answers(details: &Value) -> String {
    let mut lines = Vec::new();
    // The answer to a single question is not in a list.
    for answer in std::iter::once(details).chain(items(&details["results"])) {
        // When time runs out, oh-my-pi chooses for the user.
        if answer["timedOut"] != true {
            lines.extend(items(&answer["selectedOptions"]).iter().filter_map(Value::as_str));
            lines.extend(answer["customInput"].as_str());
            lines.extend(answer["note"].as_str());
        }
    }
    lines.join("\n")
}

/// The row's content is the skill's own text.
fn skill_command(row: &Value) -> Option<Entry> {
    let details = &row["details"];
    let arguments = string(&details["args"]).trim();
    if row["customType"] != "skill-prompt" || row["attribution"] == "agent" || arguments.is_empty() {
        return None;
    }
    match details["prompt"].as_str() {
        Some(typed) => Some(Entry::command(typed.into())),
        None => Some(Entry::command(format!("/skill:{} {arguments}", string(&details["name"])))),
    }
}

fn compaction(row: &Value) -> Entry {
    match row["method"].as_str() {
        None | Some("soft" | "handoff") => Entry::compaction(row["summary"].as_str().map(str::to_owned)),
        // The other methods call no model, and their summary is boilerplate.
        Some(_) => Entry::compaction(None),
    }
}
