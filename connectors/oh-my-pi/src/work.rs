//! The work in the messages of an oh-my-pi session.

use serde_json::Value;
use signet_harness::row::{items, string};
use signet_harness::{Work, session_tree};

/// A tool's result holds no work unless it has one of these.
pub const TOOL_NAMES: [&str; 4] = [r#""bash""#, r#""edit""#, r#""write""#, r#""todo"#];

pub fn in_message(message: &Value) -> Vec<Work> {
    match string(&message["role"]) {
        "assistant" => session_tree::work_begun(message, command),
        "toolResult" => result(message),
        _ => Vec::new(),
    }
}

fn command(call: &str, tool: &str, arguments: &Value) -> Option<Work> {
    if tool == "bash" { Some(Work::command(call, arguments["command"].as_str()?)) } else { None }
}

fn result(message: &Value) -> Vec<Work> {
    let (call, details) = (string(&message["toolCallId"]), &message["details"]);
    let failed = message["isError"] == true || details["exitCode"].as_i64().is_some_and(|code| code != 0);
    match string(&message["toolName"]) {
        "bash" => vec![Work::outcome(call, failed, &session_tree::text_of(message))],
        // The edit tool has several languages, and only its result names the files in one way.
        "edit" | "write" => {
            let changes = std::iter::once(details).chain(items(&details["perFileResults"]));
            let paths =
                changes.flat_map(|change| [&change["resolvedPath"], &change["path"], &change["move"]]);
            let files = paths.filter_map(Value::as_str).map(str::to_owned).collect();
            vec![Work::Edit { call: call.into(), files }, Work::outcome(call, failed, "")]
        }
        "todo" | "todo_write" if !failed => {
            let tasks = items(&details["phases"]).iter().flat_map(|phase| items(&phase["tasks"]));
            vec![Work::task_list(&tasks.cloned().collect(), "content")]
        }
        _ => Vec::new(),
    }
}
