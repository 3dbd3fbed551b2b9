//! The work in the messages of a pi session.

use serde_json::Value;
use signet_harness::row::{items, string};
use signet_harness::{Work, session_tree};

/// A tool's result holds no work unless it has one of these.
pub const SIGNS: [&str; 5] = [r#""bash""#, r#""powershell""#, r#""edit""#, r#""write""#, r#""nestedCalls""#];

pub fn in_message(message: &Value) -> Vec<Work> {
    match string(&message["role"]) {
        "assistant" => session_tree::work_begun(message, of_call),
        "toolResult" => in_result(message),
        _ => Vec::new(),
    }
}

fn of_call(call: &str, tool: &str, arguments: &Value) -> Option<Work> {
    match tool {
        "bash" | "powershell" => Some(Work::command(call, arguments["command"].as_str()?)),
        "edit" | "write" => {
            Some(Work::Edit { call: call.into(), files: vec![arguments["path"].as_str()?.into()] })
        }
        _ => None,
    }
}

fn in_result(message: &Value) -> Vec<Work> {
    let failed = message["isError"] == true;
    let mut work =
        vec![Work::outcome(string(&message["toolCallId"]), failed, &session_tree::text_of(message))];
    // The calls that a `codemode` script made are noted here alone, and without their output.
    for nested in items(&message["nestedCalls"]["calls"]) {
        let call = string(&nested["id"]);
        if let Some(begun) = of_call(call, string(&nested["name"]), &nested["arguments"]) {
            work.extend([begun, Work::outcome(call, nested["status"] != "ok", "")]);
        }
    }
    work
}
