//! The conversation in the rows of a Codex rollout file.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use jiff::Timestamp;
use serde_json::Value;
use signet_harness::row::{self, items, string};
use signet_harness::{Entry, Namer, Provenance, Relation, Rewind, Speaker, Work, files};

use crate::{typed, work};

pub fn entries(line: &str) -> Vec<Entry> {
    if is_only_tool_traffic(line) {
        if let Some(outcome) = work::plain_outcome(line) {
            return outcome.into_iter().map(Entry::work).collect();
        }
        if !row::has_any(line, &[r#"_call_output""#]) && !row::has_any(line, &work::TOOL_NAMES) {
            return Vec::new();
        }
    }
    let row = row::parse(line);
    let (kind, payload, at) = (string(&row["type"]), &row["payload"], row::time(&row["timestamp"]));
    let mut entries = speech(line, kind, payload, at);
    entries.extend(provenance(kind, payload).map(Entry::provenance));
    for work in work::in_row(kind, payload) {
        let key = work_key(&work, payload, at);
        entries.push(Entry::work(work).known_as(key, at));
    }
    entries
}

/// A call is recorded again as an item, and in a subagent's file at a later time, but keeps its id.
fn work_key(work: &Work, payload: &Value, at: Option<Timestamp>) -> Option<String> {
    let hash = |text: &str| files::sha256(text.as_bytes());
    match work {
        Work::Command { call, line } => Some(format!("{call}:{:.16}", hash(line))),
        Work::Edit { call, files } => {
            let names: BTreeSet<_> =
                files.iter().filter_map(|file| file.rsplit(['/', '\\']).next()).collect();
            Some(format!("{call}:{:.16}", hash(&Vec::from_iter(names).join("/"))))
        }
        Work::Tasks(_) => Some(format!("{}:{:.16}", payload["call_id"], hash(&payload.to_string()))),
        Work::CutOff => key(at, "cut-off"),
        Work::Outcome { .. } | Work::Branch(_) => None,
    }
}

fn provenance(kind: &str, payload: &Value) -> Option<Provenance> {
    match (kind, string(&payload["type"])) {
        ("session_meta", _)
            if payload["forked_from_id"].is_string() && payload["history_mode"] != "paginated" =>
        {
            Some(Provenance::Forked)
        }
        ("event_msg", "task_started") if string(&payload["turn_id"]).starts_with("external-import-turn") => {
            Some(Provenance::Foreign)
        }
        ("event_msg", "task_started") => Some(Provenance::Own),
        _ => None,
    }
}

fn speech(line: &str, kind: &str, payload: &Value, at: Option<Timestamp>) -> Vec<Entry> {
    let known = |entry: Entry, id: &str| entry.known_as(key(at, id), at);
    let call_id = string(&payload["call_id"]);
    let entry = match (kind, string(&payload["type"])) {
        ("session_meta", _) => parent(payload),
        ("compacted", _) => {
            Some(known(Entry::compaction(payload["message"].as_str().map(summary)), "compacted"))
        }
        // The paginated dialect. Plans are items in both.
        ("event_msg", "item_completed") => return item(&payload["item"], at),
        // The legacy dialect.
        ("event_msg", "user_message") => {
            return message(Speaker::User, string(&payload["message"]), None, at);
        }
        ("event_msg", "agent_message") => {
            return message(Speaker::Assistant, string(&payload["message"]), None, at);
        }
        ("event_msg", "thread_rolled_back") => {
            let steps = payload["num_turns"].as_u64().unwrap_or_default() as usize;
            Some(known(Entry::rewind(Rewind::Steps(steps)), "rolled-back"))
        }
        ("event_msg", "thread_name_updated") => Entry::title(Namer::User, string(&payload["thread_name"])),
        ("response_item", "function_call") if payload["name"] == "request_user_input" => {
            let questions = row::questions(&row::parse(string(&payload["arguments"]))["questions"]);
            Entry::message(Speaker::Assistant, questions).map(|asked| known(asked, call_id))
        }
        ("response_item", "function_call_output") => {
            let answered = Entry::interjection(answers(string(&payload["output"])));
            answered.map(|answered| known(answered, &format!("{call_id}:answer")))
        }
        // These repeat the events, mixed with what hooks and Codex itself injected.
        ("response_item", "message") if repeats_speech(payload) => Some(Entry::unread()),
        ("response_item" | "turn_context", _) => None,
        ("event_msg", "task_started" | "task_complete" | "exec_command_end" | "patch_apply_end") => None,
        _ if row::names_a_speaker(line) => Some(Entry::unread()),
        _ => None,
    };
    entry.into_iter().collect()
}

fn is_only_tool_traffic(line: &str) -> bool {
    row::has_any(line, &[r#""call_id":"#])
        && !row::has_any(line, &[r#"\"answers\""#, "request_user_input", r#""compacted""#])
}

fn key(at: Option<Timestamp>, id: &str) -> Option<String> {
    at.map(|at| format!("{at}:{id}"))
}

pub fn parent(meta: &Value) -> Option<Entry> {
    let spawned_by = meta["source"]["subagent"]["thread_spawn"]["parent_thread_id"].as_str();
    match meta["parent_thread_id"].as_str().or(spawned_by) {
        Some(parent) => Some(Entry::parent(parent.into(), Relation::Subagent)),
        None => Some(Entry::parent(meta["forked_from_id"].as_str()?.into(), Relation::Fork)),
    }
}

fn item(item: &Value, at: Option<Timestamp>) -> Vec<Entry> {
    let (id, content) = (item["id"].as_str(), &item["content"]);
    match string(&item["type"]) {
        "UserMessage" | "AgentMessage" if !row::is_known_content(content) => vec![Entry::unread()],
        "UserMessage" => message(Speaker::User, &row::texts(content).join("\n"), id, at),
        "AgentMessage" => message(Speaker::Assistant, &row::texts(content).join("\n"), id, at),
        "Plan" => {
            let plan = Entry::plan(string(&item["text"]).into());
            let as_message = message(Speaker::Assistant, string(&item["text"]), id, at).pop();
            Vec::from_iter(plan.zip(as_message).map(|(plan, keyed)| Entry { kind: plan.kind, ..keyed }))
        }
        other if other.contains("Message") => vec![Entry::unread()],
        _ => Vec::new(),
    }
}

/// A legacy message has no id, and is known by its words. It gains one when Codex migrates the file.
fn message(speaker: Speaker, text: &str, id: Option<&str>, at: Option<Timestamp>) -> Vec<Entry> {
    let (role, said) = match speaker {
        Speaker::User => ("user", typed::words(text)),
        Speaker::Assistant => ("agent", text),
    };
    let by_words = format!("{role}:{:.16}", files::sha256(said.trim().as_bytes()));
    let known = |entry: Entry, part: &str| Entry {
        former_key: id.and(key(at, &format!("{by_words}{part}"))),
        ..entry.known_as(key(at, &format!("{}{part}", id.unwrap_or(&by_words))), at)
    };
    let mut entries = Vec::new();
    // A rollback counts every prompt, also one with no words of the user's.
    if speaker == Speaker::User {
        entries.push(known(Entry::step(), ":step"));
    }
    entries.extend(Entry::message(speaker, said.into()).map(|entry| known(entry, "")));
    entries
}

/// An output does not name its tool, so only the exact shape of `request_user_input`'s is taken.
fn answers(output: &str) -> String {
    let output = row::parse(output);
    let has_one_field = output.as_object().is_some_and(|fields| fields.len() == 1);
    let mut lines = Vec::new();
    if has_one_field && let Some(by_question) = output["answers"].as_object() {
        for answer in
            by_question.values().flat_map(|given| items(&given["answers"])).filter_map(Value::as_str)
        {
            lines.push(answer.strip_prefix("user_note: ").unwrap_or(answer));
        }
    }
    lines.join("\n")
}

fn repeats_speech(message: &Value) -> bool {
    let is_typed = |block: &Value| {
        let words = typed::words(string(&block["text"]));
        !words.is_empty() && !words.starts_with('<')
    };
    match string(&message["role"]) {
        "assistant" => true,
        "user" => items(&message["content"]).iter().any(is_typed),
        _ => false,
    }
}

/// A compaction's summary, without the line that introduces it to the model.
fn summary(message: &str) -> String {
    match message.split_once('\n') {
        Some((opening, rest)) if opening.starts_with("Another language model") => rest.to_owned(),
        _ => message.to_owned(),
    }
}

/// Whether a session began as a copy of another's context, which only its file's first row tells.
pub fn inherits_history(path: &Path) -> bool {
    let first_row = || {
        let line =
            BufReader::new(fs_err::File::open(path).ok()?.take(files::TEXT_LIMIT)).lines().next()?.ok()?;
        Some(row::parse(&line))
    };
    first_row().is_some_and(|row| row["payload"]["forked_from_id"].is_string())
}
