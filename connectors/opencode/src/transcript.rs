//! The conversation and the work in an OpenCode message, which is `{info, parts}` from its server and its database.

use serde_json::Value;
use signet_harness::row::{self, items, string};
use signet_harness::{Entry, Speaker, Work};

const REFUSAL: &str =
    "The user rejected permission to use this specific tool call with the following feedback: ";

pub fn entries(record: &str) -> Vec<Entry> {
    let message = row::parse(record);
    let (info, parts) = (&message["info"], items(&message["parts"]));
    let Some(at) = info["time"]["created"].as_i64() else { return vec![Entry::unread()] };

    let is_spoken =
        |part: &&Value| part["type"] == "text" && part["synthetic"] != true && part["ignored"] != true;
    let spoken: Vec<_> = parts.iter().filter(is_spoken).filter_map(|part| part["text"].as_str()).collect();
    let text = spoken.join("\n");
    let mut entries = Vec::from_iter(match string(&info["role"]) {
        "user" => Entry::message(Speaker::User, text),
        // It comes again when it is whole.
        "assistant" if info["time"]["completed"].is_null() && info["error"].is_null() => return Vec::new(),
        // On a user's message `summary` is an object, and means something else.
        "assistant" if info["summary"] == true => Some(Entry::compaction(Some(text))),
        "assistant" => Entry::message(Speaker::Assistant, text),
        _ => Some(Entry::unread()),
    });
    for part in parts.iter().filter(|part| part["type"] == "tool") {
        entries.extend(said_through_tool(part));
        entries.extend(work(part).into_iter().map(Entry::work));
    }
    if info["error"].is_object() {
        entries.push(Entry::work(Work::CutOff));
    }
    entries.into_iter().map(|entry| entry.known_by_time(at)).collect()
}

/// The agent's questions with their answers, or the user's reason for refusing a call.
fn said_through_tool(part: &Value) -> Vec<Entry> {
    let state = &part["state"];
    if let Some(reason) = string(&state["error"]).strip_prefix(REFUSAL) {
        return Vec::from_iter(Entry::interjection(reason.into()));
    }
    // Questions that the model got wrong were never shown, and have no answers.
    let (true, Some(answers)) = (part["tool"] == "question", state["metadata"]["answers"].as_array()) else {
        return Vec::new();
    };
    let answers: Vec<_> = answers.iter().flat_map(items).filter_map(Value::as_str).collect();
    let asked = Entry::message(Speaker::Assistant, row::questions(&state["input"]["questions"]));
    asked.into_iter().chain(Entry::interjection(answers.join("\n"))).collect()
}

fn work(part: &Value) -> Vec<Work> {
    let (call, state) = (string(&part["callID"]), &part["state"]);
    let input = &state["input"];
    let failed =
        state["status"] == "error" || state["metadata"]["exit"].as_i64().is_some_and(|code| code != 0);
    let started = match string(&part["tool"]) {
        "bash" => Work::command(call, string(&input["command"])),
        "edit" | "multiedit" | "write" => {
            Work::Edit { call: call.into(), files: vec![string(&input["filePath"]).into()] }
        }
        "apply_patch" | "patch" => Work::patch(call, string(&input["patchText"])),
        "todowrite" if !failed => return vec![Work::task_list(&input["todos"], "content")],
        _ => return Vec::new(),
    };
    vec![started, Work::outcome(call, failed, string(&state["output"]))]
}
