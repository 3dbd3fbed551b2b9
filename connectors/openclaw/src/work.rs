//! The work in the messages of an OpenClaw session.

use serde_json::Value;
use signet_harness::row::string;
use signet_harness::{Work, session_tree};

pub fn in_message(message: &Value) -> Vec<Work> {
    let details = &message["details"];
    match string(&message["role"]) {
        "assistant" => session_tree::work_begun(message, call),
        "toolResult" if details["status"] != "running" => {
            let failed = message["isError"] == true
                || ["error", "failed"].contains(&string(&details["status"]))
                || details["exitCode"].as_i64().is_some_and(|code| code != 0);
            vec![Work::outcome(string(&message["toolCallId"]), failed, &session_tree::text_of(message))]
        }
        _ => Vec::new(),
    }
}

fn call(id: &str, tool: &str, arguments: &Value) -> Option<Work> {
    Some(match tool {
        "exec" | "bash" => Work::command(id, arguments["command"].as_str()?),
        "edit" | "write" => {
            let path = arguments["path"].as_str().or(arguments["file_path"].as_str())?;
            Work::Edit { call: id.into(), files: vec![path.into()] }
        }
        "apply_patch" => Work::patch(id, string(&arguments["input"])),
        "progress_card" | "update_plan" if arguments["plan"].is_array() => {
            Work::task_list(&arguments["plan"], "step")
        }
        // Most tools are reached through this one, by a name that may start with their source.
        "tool_call" => return call(id, string(&arguments["id"]).rsplit(':').next()?, &arguments["args"]),
        _ => return None,
    })
}
