//! The work in the rows of Claude Code's transcript.

use serde_json::Value;
use signet_harness::row::{self, items, string};
use signet_harness::{GitNews, Task, TaskChange, Work};

/// A row with a tool call holds no work unless it has one of these.
pub const TOOL_NAMES: [&str; 7] =
    ["Bash\"", "PowerShell\"", "\"Edit\"", "\"MultiEdit\"", "\"NotebookEdit\"", "Write\"", "\"TaskUpdate\""];

/// For a row that holds nothing but one tool's result, which is most of a transcript and too long to parse.
pub fn plain_outcome(line: &str) -> Option<Work> {
    const ID: &str = r#""tool_use_id":"#;
    let has_news = row::has_any(line, &GitNews::SIGNS)
        || row::has_any(line, &[r#""subject":"#, r#""backgroundTaskId":"#]);
    let (_, after_first) = line.split_once(ID)?;
    if has_news || row::has_any(after_first, &[ID]) {
        return None;
    }
    let failed = row::has_any(line, &[r#""is_error":true"#, r#""is_error": true"#]);
    Some(Work::outcome(&row::string_after(line, ID)?, failed, ""))
}

pub fn in_row(row: &Value) -> Vec<Work> {
    let content = &row["message"]["content"];
    let mut work = Vec::new();
    if row["type"] == "user"
        && let Some(branch) = row["gitBranch"].as_str().filter(|branch| !["", "HEAD"].contains(branch))
    {
        work.push(Work::Branch(branch.into()));
    }
    for block in items(content) {
        match string(&block["type"]) {
            "tool_use" => work.extend(call(block)),
            // The command goes on, and this says nothing of how it ends.
            "tool_result" if row["toolUseResult"]["backgroundTaskId"].is_string() => {}
            "tool_result" => {
                let output = row::texts(&block["content"]).join("\n");
                work.push(Work::outcome(string(&block["tool_use_id"]), block["is_error"] == true, &output));
            }
            _ => {}
        }
    }
    // A new task's id is only in the result.
    let task = &row["toolUseResult"]["task"];
    if let (Some(id), Some(subject)) = (task["id"].as_str(), task["subject"].as_str()) {
        let is_done = Task::is_closed(string(&task["status"]));
        work.push(Work::Tasks(TaskChange::Add(Task { id: id.into(), text: subject.into(), is_done })));
    }
    let was_interrupted = row::texts(content).iter().any(|text| text.starts_with("[Request interrupted"));
    if row["isApiErrorMessage"] == true || (row["type"] == "user" && was_interrupted) {
        work.push(Work::CutOff);
    }
    work
}

fn call(block: &Value) -> Option<Work> {
    let (call, input) = (string(&block["id"]).to_owned(), &block["input"]);
    Some(match string(&block["name"]) {
        "Bash" | "PowerShell" => Work::command(&call, input["command"].as_str()?),
        "Edit" | "MultiEdit" | "Write" => {
            Work::Edit { call, files: vec![input["file_path"].as_str()?.into()] }
        }
        "NotebookEdit" => Work::Edit { call, files: vec![input["notebook_path"].as_str()?.into()] },
        "TodoWrite" => Work::task_list(&input["todos"], "content"),
        "TaskUpdate" => Work::Tasks(TaskChange::Update {
            id: input["taskId"].as_str()?.into(),
            text: input["subject"].as_str().map(str::to_owned),
            is_done: input["status"].as_str().map(Task::is_closed),
        }),
        _ => return None,
    })
}
