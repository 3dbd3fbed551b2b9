//! A stand-in for a session of Claude Code: its transcript file, and the hooks that it fires.

use std::cell::{Cell, RefCell};
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{NOW, Sandbox};

pub struct Claude<'a> {
    sandbox: &'a Sandbox,
    pub id: &'static str,
    pub file: PathBuf,
    rows: Cell<u32>,
    pub cwd: RefCell<PathBuf>,
    pub now: RefCell<String>,
    pub is_bypassed: Cell<bool>,
}

impl<'a> Claude<'a> {
    /// The file is outside the home, so that a search of the home finds only what Signet kept.
    pub fn new(sandbox: &'a Sandbox, id: &'static str) -> Self {
        Self {
            sandbox,
            id,
            file: sandbox.write(&format!("../{id}.jsonl"), ""),
            rows: Cell::new(0),
            cwd: sandbox.path("code/app").into(),
            now: RefCell::new(NOW.into()),
            is_bypassed: Cell::new(false),
        }
    }

    /// A whole turn, whose reply is `re: TEXT`.
    pub fn turn(&self, text: &str) {
        self.failing_turn(text);
        self.write("assistant", &format!("re: {text}"));
        self.hook("session-end", json!({"last_assistant_message": format!("re: {text}")}));
    }

    /// A turn that ends in an error, after which no hook fires.
    pub fn failing_turn(&self, text: &str) {
        self.hook("user-prompt-submit", json!({"prompt": text}));
        self.write("user", text);
    }

    pub fn write(&self, role: &str, text: &str) {
        self.write_row(json!({"type": role, "message": {"role": role, "content": text}}));
    }

    /// A call of a tool, whose result is yet to come.
    pub fn call(&self, tool: &str, input: Value) -> String {
        let id = format!("call-{}-{}", self.id, self.rows.get());
        let block = json!({"type": "tool_use", "id": id, "name": tool, "input": input});
        self.write_row(json!({"type": "assistant", "message": {"content": [block]}}));
        id
    }

    pub fn result(&self, call: &str, result: Result<&str, &str>) {
        let (Ok(output) | Err(output)) = result;
        let block = json!({"type": "tool_result", "tool_use_id": call, "content": output, "is_error": result.is_err()});
        self.write_row(json!({"type": "user", "message": {"content": [block]}}));
    }

    pub fn run(&self, command: &str, result: Result<&str, &str>) {
        self.result(&self.call("Bash", json!({"command": command})), result);
    }

    /// `file` is relative to the session's folder.
    pub fn edit(&self, file: &str) {
        let input = json!({"file_path": self.cwd.borrow().join(file), "content": "CONTENTS"});
        self.result(&self.call("Write", input), Ok("Written"));
    }

    pub fn reply(&self, text: &str) {
        self.write("assistant", text);
        self.hook("session-end", json!({}));
    }

    pub fn write_row(&self, mut row: Value) {
        row["uuid"] = format!("{}-{}", self.id, self.rows.replace(self.rows.get() + 1)).into();
        row["timestamp"] = self.now.borrow().as_str().into();
        let mut file = fs_err::OpenOptions::new().append(true).open(&self.file).unwrap();
        file.write_all(format!("{row}\n").as_bytes()).unwrap();
    }

    pub fn hook(&self, event: &str, payload: Value) -> String {
        let (command, payload) = self.hook_command(event, payload);
        self.sandbox.finish(command, payload).success()
    }

    /// The command, and its standard input.
    pub fn hook_command(&self, event: &str, mut payload: Value) -> (Command, String) {
        payload["session_id"] = self.id.into();
        payload["transcript_path"] = json!(self.file);
        payload["cwd"] = json!(*self.cwd.borrow());
        let mut command = self.sandbox.command(&["hook", event, "-H", "claude-code"]);
        command.env("SIGNET_NOW", &*self.now.borrow());
        if self.is_bypassed.get() {
            command.env("SIGNET_BYPASS", "1");
        }
        (command, payload.to_string())
    }
}
