//! What is read from each harness's transcript, through the hooks.

mod claude_code;
mod codex;
mod oh_my_pi;
mod openclaw;
mod opencode;
mod pi;
mod rewinds;

use std::cell::Cell;
use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::Sandbox;

/// In milliseconds, shortly before the sandbox's time.
const AT: i64 = 1_798_880_000_000;

/// The transcript file of the session `s`.
struct History {
    sandbox: Sandbox,
    harness: &'static str,
    file: PathBuf,
    rows: Cell<u32>,
}

impl History {
    fn of(harness: &'static str) -> Self {
        let sandbox = Sandbox::new();
        let file = sandbox.write("../history.jsonl", "");
        Self { sandbox, harness, file, rows: Cell::new(0) }
    }

    /// Adds rows, a second apart, and ends the turn.
    fn capture(&self, rows: impl IntoIterator<Item = Value>) {
        for mut row in rows {
            let number = self.rows.replace(self.rows.get() + 1);
            row["timestamp"] = format!("2027-01-02T09:00:{number:02}Z").into();
            self.write_line(&row.to_string());
        }
        self.hook("session-end", json!({}));
    }

    /// Ends the turn as a plugin does whose harness has no such file.
    fn hand_over(&self, records: impl IntoIterator<Item = Value>) {
        let said: Value = records.into_iter().map(|record| json!({"record": record})).collect();
        let payload = json!({"session_id": "s", "said": said});
        self.sandbox.run_with(&["hook", "session-end", "-H", self.harness], payload.to_string()).success();
    }

    fn write_line(&self, line: &str) {
        let mut file = fs_err::OpenOptions::new().append(true).open(&self.file).unwrap();
        writeln!(file, "{line}").unwrap();
    }

    /// Changes the file's start, so that all of it is read again.
    fn read_again(&self) {
        fs_err::write(&self.file, format!("{{}}\n{}", fs_err::read_to_string(&self.file).unwrap())).unwrap();
        self.capture([]);
    }

    fn hook(&self, event: &str, mut payload: Value) -> String {
        payload["session_id"] = "s".into();
        payload["transcript_path"] = json!(self.file);
        self.sandbox.run_with(&["hook", event, "-H", self.harness], payload.to_string()).success()
    }

    fn prompt(&self, text: &str) -> String {
        self.hook("user-prompt-submit", json!({"prompt": text}))
    }

    fn shown(&self) -> Value {
        self.sandbox.json(&["session", "show", "s", "--json"])
    }

    /// Each as `KIND: TEXT`.
    fn turns(&self) -> Vec<String> {
        let line =
            |turn: &Value| format!("{}: {}", turn["kind"].as_str().unwrap(), turn["text"].as_str().unwrap());
        self.shown()["turns"].as_array().unwrap().iter().map(line).collect()
    }

    fn doctor_names_it(&self) -> bool {
        self.sandbox.run(&["doctor"]).stdout.contains("history.jsonl` has a conversation")
    }
}

#[test]
fn a_transcript_in_an_unknown_format_is_a_problem_until_one_is_read() {
    let changed = json!({"type": "utterance", "speaker": "user", "words": "Hello"});
    for (harness, known) in [
        ("claude-code", claude_code::user("a", "", "Hello")),
        ("codex", codex::legacy("user_message", "Hello")),
        ("oh-my-pi", oh_my_pi::message("a", "", "user", "Hello")),
        ("pi", oh_my_pi::message("a", "", "user", "Hello")),
    ] {
        let history = History::of(harness);
        history.capture([json!({"type": "settings", "theme": "dark"})]);
        assert!(!history.doctor_names_it(), "{harness}");
        history.capture([changed.clone()]);
        assert!(history.doctor_names_it(), "{harness}");
        history.capture([known]);
        assert!(!history.doctor_names_it(), "{harness}");
    }
}

#[test]
fn a_plugins_bad_item_costs_no_other() {
    let sandbox = Sandbox::new();
    let said = json!([{"by": "user", "text": 7, "at": 1}, {"by": "user", "text": "Kept", "at": 2}]);
    sandbox.hook("session-end", json!({"session_id": "s", "said": said}));
    assert_eq!(sandbox.turns("s"), ["Kept"]);
}
