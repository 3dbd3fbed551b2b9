//! `signet session import`.

mod consent;
mod mirror;
mod places;
mod sources;

use std::path::PathBuf;

use serde_json::{Value, json};

use super::column;
use crate::support::Sandbox;

const DECEMBER: &str = "2026-12-01T10:00";

fn lines(rows: impl IntoIterator<Item = Value>) -> String {
    rows.into_iter().map(|row| format!("{row}\n")).collect()
}

impl Sandbox {
    /// Rows in which the user and the assistant take turns, a second apart from `minute` on.
    fn claude_rows(&self, folder: &str, session: &str, minute: &str, texts: &[&str]) -> Vec<Value> {
        let row = |(text, n): (&&str, u32)| {
            json!({
                "type": if n % 2 == 0 { "user" } else { "assistant" }, "message": {"content": text},
                "uuid": format!("{session} {minute} {n}"), "sessionId": session, "cwd": self.path(folder),
                "timestamp": format!("{minute}:{n:02}Z"),
            })
        };
        texts.iter().zip(0..).map(row).collect()
    }

    fn claude_session(&self, folder: &str, session: &str, minute: &str, texts: &[&str]) -> PathBuf {
        self.write(
            &format!(".claude/projects/p/{session}.jsonl"),
            lines(self.claude_rows(folder, session, minute, texts)),
        )
    }

    /// A rollout in the legacy dialect. `meta` adds to its first row.
    fn codex_rollout(
        &self,
        folder: &str,
        thread: &str,
        mut meta: Value,
        minute: &str,
        texts: &[&str],
    ) -> String {
        (meta["id"], meta["cwd"]) = (thread.into(), json!(self.path(folder)));
        let said = texts.iter().zip(0..).map(|(text, n)| {
            let kind = if n % 2 == 0 { "user_message" } else { "agent_message" };
            json!({"timestamp": format!("{minute}:{n:02}Z"), "type": "event_msg", "payload": {"type": kind, "message": text}})
        });
        let first = json!({"timestamp": format!("{minute}:00Z"), "type": "session_meta", "payload": meta});
        lines(std::iter::once(first).chain(said))
    }

    /// What the import says on stderr, without the line about the mirror.
    #[track_caller]
    fn import_history(&self, args: &[&str]) -> String {
        let output = self.run(&[&["session", "import", "--yes"], args].concat());
        assert_eq!(output.status, Some(0), "{output}");
        output
            .stderr
            .lines()
            .filter(|line| !line.contains("mirrored from now on"))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// Each session's key and turns.
    fn all_sessions(&self) -> String {
        let mut keys = column(&self.json(&["session", "list", "--all-projects", "--json"]), "key");
        keys.sort();
        keys.iter()
            .map(|key| format!("{key}: {}", self.turns(key).join(" | ")))
            .collect::<Vec<_>>()
            .join("\n")
    }
}
