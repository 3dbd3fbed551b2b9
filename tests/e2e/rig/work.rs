//! How each harness's model runs a command, writes a file and keeps a list of tasks.

use std::path::Path;

use serde_json::json;

use super::Harness::{self, ClaudeCode, Codex, OhMyPi, OpenClaw, OpenCode, Pi};
use super::Step;

impl Harness {
    /// The arguments with which its interface does all of the below unasked.
    pub fn leave_to_work(self) -> &'static [&'static str] {
        match self {
            ClaudeCode => &["--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
            // Its sandbox would keep a commit out of `.git`.
            Codex => &["--sandbox", "danger-full-access"],
            OpenCode | OpenClaw | OhMyPi | Pi => &[],
        }
    }

    pub fn shell(self, command: &str) -> Step {
        match self {
            ClaudeCode => Step::call("Bash", json!({"command": command})),
            Codex => script("exec_command", json!({"cmd": command}).to_string()),
            OpenCode if self.is_opencode_2() => Step::call("shell", json!({"command": command})),
            OpenCode | Pi => Step::call("bash", json!({"command": command})),
            OpenClaw => Step::call("exec", json!({"command": command})),
            OhMyPi => Step::call("bash", json!({"command": command, "i": "Running"})),
        }
    }

    /// Creates a file of one line.
    pub fn write_file(self, path: &Path, line: &str) -> Step {
        match self {
            ClaudeCode => Step::call("Write", json!({"file_path": path, "content": line})),
            Codex => {
                let patch =
                    format!("*** Begin Patch\n*** Add File: {}\n+{line}\n*** End Patch", path.display());
                script("apply_patch", json!(patch).to_string())
            }
            OpenCode if self.is_opencode_2() => Step::call("write", json!({"path": path, "content": line})),
            OpenCode => Step::call("write", json!({"filePath": path, "content": line})),
            OpenClaw | Pi => Step::call("write", json!({"path": path, "content": line})),
            OhMyPi => Step::call("write", json!({"path": path, "content": line, "i": "Writing"})),
        }
    }

    /// Lists two tasks, and marks the first as done.
    pub fn list_tasks(self, done: &str, open: &str) -> Vec<Step> {
        let plan =
            json!({"plan": [{"step": done, "status": "completed"}, {"step": open, "status": "pending"}]});
        match self {
            ClaudeCode => vec![
                Step::call("TaskCreate", json!({"subject": done, "description": "The first."})),
                Step::call("TaskCreate", json!({"subject": open, "description": "The second."})),
                Step::call("TaskUpdate", json!({"taskId": "1", "status": "completed"})),
            ],
            Codex => vec![script("update_plan", plan.to_string())],
            // These have no such tool.
            Pi => Vec::new(),
            OpenCode if self.is_opencode_2() => Vec::new(),
            OpenCode => {
                let todo =
                    |content, status| json!({"content": content, "status": status, "priority": "high"});
                vec![Step::call(
                    "todowrite",
                    json!({"todos": [todo(done, "completed"), todo(open, "pending")]}),
                )]
            }
            OpenClaw => vec![Step::call("tool_call", json!({"id": "progress_card", "args": plan}))],
            OhMyPi => vec![
                Step::call(
                    "todo",
                    json!({"op": "init", "list": [{"phase": "Work", "items": [done, open]}], "i": "Planning"}),
                ),
                Step::call("todo", json!({"op": "done", "task": done, "i": "Planning"})),
            ],
        }
    }
}

/// Codex's own models call tools from a script.
fn script(tool: &str, argument: String) -> Step {
    Step::call("exec", format!("text(await tools.{tool}({argument}))").into())
}
