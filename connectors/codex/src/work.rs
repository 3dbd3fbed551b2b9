//! The work in the rows of a Codex rollout file. The paginated dialect has it as items, and the legacy one only
//! as the model's calls and their outputs.

use serde_json::Value;
use signet_harness::row::{self, items, string};
use signet_harness::{GitNews, Work};

/// A row with a call holds no work unless it has one of these.
pub const TOOL_NAMES: [&str; 5] = ["shell", "exec_command", "apply_patch", "patch_apply_end", "update_plan"];

pub fn in_row(kind: &str, payload: &Value) -> Vec<Work> {
    let call = string(&payload["call_id"]);
    match (kind, string(&payload["type"])) {
        ("session_meta", _) => {
            Vec::from_iter(payload["git"]["branch"].as_str().map(|it| Work::Branch(it.into())))
        }
        ("event_msg", "item_completed") => {
            let item = &payload["item"];
            match string(&item["type"]) {
                "CommandExecution" => execution(string(&item["id"]), item),
                "FileChange" => file_change(string(&item["id"]), item),
                _ => Vec::new(),
            }
        }
        ("event_msg", "exec_command_end") => execution(call, payload),
        ("event_msg", "patch_apply_end") => file_change(call, payload),
        ("event_msg", "turn_aborted" | "error") => vec![Work::CutOff],
        ("event_msg", "task_complete") if payload["error"].is_object() => vec![Work::CutOff],
        ("response_item", "function_call") => Vec::from_iter(function_call(
            call,
            string(&payload["name"]),
            &row::parse(string(&payload["arguments"])),
        )),
        ("response_item", "local_shell_call") => Vec::from_iter(shell(call, &payload["action"]["command"])),
        ("response_item", "custom_tool_call") if payload["name"] == "apply_patch" => {
            vec![Work::patch(call, string(&payload["input"]))]
        }
        ("response_item", "custom_tool_call") => Vec::from_iter(plan_in_script(string(&payload["input"]))),
        ("response_item", "function_call_output" | "custom_tool_call_output") => {
            Vec::from_iter(outcome(call, &row::texts(&payload["output"]).join("\n")))
        }
        _ => Vec::new(),
    }
}

/// For the row of a call's output, which is most of a transcript and too long to parse. Its status comes first.
pub fn plain_outcome(line: &str) -> Option<Vec<Work>> {
    let head = &line[..line.floor_char_boundary(600)];
    let is_output = row::has_any(head, &[r#"_call_output""#]) && row::has_any(head, &[r#""call_id":"#]);
    if !is_output || row::has_any(line, &GitNews::SIGNS) || row::has_any(line, &[r#"\"exit_code\""#]) {
        return None;
    }
    let (_, output) = head.split_once(r#""output":"#)?;
    Some(Vec::from_iter(outcome(
        &row::string_after(head, r#""call_id":"#)?,
        output.trim_start_matches([' ', '"']),
    )))
}

fn execution(call: &str, ended: &Value) -> Vec<Work> {
    // What the user typed after `!` is not the agent's work.
    if ended["source"] == "user_shell" {
        return Vec::new();
    }
    let failed = has_failed(ended) || ended["exit_code"].as_i64().is_some_and(|code| code != 0);
    let outcome = Work::outcome(call, failed, string(&ended["aggregated_output"]));
    shell(call, &ended["command"]).into_iter().chain([outcome]).collect()
}

fn file_change(call: &str, ended: &Value) -> Vec<Work> {
    let mut files = Vec::new();
    for (path, change) in ended["changes"].as_object().into_iter().flatten() {
        files.push(path.clone());
        files.extend(change["move_path"].as_str().map(str::to_owned));
    }
    vec![Work::Edit { call: call.into(), files }, Work::outcome(call, has_failed(ended), "")]
}

fn has_failed(ended: &Value) -> bool {
    ended["success"] == false || ["failed", "declined"].contains(&string(&ended["status"]))
}

fn function_call(call: &str, name: &str, arguments: &Value) -> Option<Work> {
    match name {
        "shell" | "shell_command" => shell(call, &arguments["command"]),
        "exec_command" => shell(call, &arguments["cmd"]),
        "apply_patch" => Some(Work::patch(call, string(&arguments["input"]))),
        "update_plan" => Some(Work::task_list(&arguments["plan"], "step")),
        _ => None,
    }
}

/// `command` is a line, or a program and its arguments.
fn shell(call: &str, command: &Value) -> Option<Work> {
    let words: Vec<_> = items(command).iter().map(string).collect();
    let line = match words[..] {
        [] => command.as_str()?.to_owned(),
        [program, .., "-lc" | "-c" | "-Command", script] if is_shell(program) => script.to_owned(),
        _ => words.join(" "),
    };
    if line.starts_with("apply_patch") {
        return Some(Work::patch(call, &line));
    }
    Some(Work::command(call, &line))
}

/// `grep` and `python` have a `-c` too.
fn is_shell(program: &str) -> bool {
    let name = program.trim_end_matches(".exe");
    name.ends_with("sh") || name.ends_with("powershell")
}

/// Codex's own models call tools from a script, and nothing else records the plan.
fn plan_in_script(script: &str) -> Option<Work> {
    let (_, argument) = script.rsplit_once("tools.update_plan(")?;
    Some(Work::task_list(&row::leading_literal(argument)?["plan"], "step"))
}

/// `None` while the command is still running.
fn outcome(call: &str, output: &str) -> Option<Work> {
    const BEFORE_STATUS: [&str; 2] = ["Exit code: ", "Process exited with code "];
    const FAILURES: [&str; 5] =
        ["apply_patch verification failed", "patch rejected", "exec command rejected", "aborted", "failed "];
    // The oldest releases wrapped it in JSON.
    if output.starts_with('{')
        && let wrapped = row::parse(output)
        && let Some(code) = wrapped["metadata"]["exit_code"].as_i64()
    {
        return Some(Work::outcome(call, code != 0, string(&wrapped["output"])));
    }
    let header = output.split_once("Output:").map_or(output, |(header, _)| header);
    if header.contains("Process running") {
        return None;
    }
    let failed = match BEFORE_STATUS.iter().find_map(|words| header.split_once(words)) {
        Some((_, status)) => !status.starts_with('0'),
        None => FAILURES.iter().any(|start| header.starts_with(start)),
    };
    Some(Work::outcome(call, failed, output))
}
