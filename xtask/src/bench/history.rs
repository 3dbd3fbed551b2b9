//! `signet session import` on transcripts that are mostly tool output, and hooks while it runs.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::Duration;
use std::{panic, thread};

use anyhow::{Result, ensure};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::corpus::Corpus;
use super::measure::Sample;
use super::user::User;

/// As in a few hundred public sessions: about 1.2 MB each, with 40 turns and as many commands and edits.
const REQUESTS: usize = 10;
const STEPS_PER_REQUEST: usize = 10;
const OUTPUTS: usize = 64;
const WORDS_OF_OUTPUT: usize = 1_600;
const PAUSE_BETWEEN_HOOKS: Duration = Duration::from_millis(50);

pub fn time(signet: &Path, sizes: &[u64]) -> Result<()> {
    let mut rows = Vec::new();
    for megabytes in sizes {
        let user = User::new(signet, 100)?;
        let sessions = write_history(&user, megabytes * 1_000_000)?;
        let (import, mut hooks) = import_beside_hooks(&user)?;
        hooks.sort();

        let listed = user.json(&["session", "list", "--all-projects", "--limit", "1000000", "--json"])?;
        let stored = listed.as_array().map_or(0, Vec::len);
        ensure!(stored == sessions + hooks.len(), "{stored} sessions of {sessions} and {}", hooks.len());
        let again = user.run(&["session", "import", "--yes"], "")?;
        let (median, slowest) = (hooks[hooks.len() / 2], hooks[hooks.len() - 1]);
        rows.push(format!(
            "| {megabytes} | {sessions} | {:.2?} | {:.0} | {:.0?} | {median:.1?} | {slowest:.0?} |",
            import.time,
            import.peak_bytes as f64 / 1e6,
            again.time,
        ));
    }
    println!(
        "| MB | Sessions | Import | Peak MB | Again | Median hook | Slowest hook |\n|---|---|---|---|---|---|---|"
    );
    println!("{}", rows.join("\n"));
    Ok(())
}

fn import_beside_hooks(user: &User) -> Result<(Sample, Vec<Duration>)> {
    thread::scope(|scope| {
        let import = scope.spawn(|| user.run(&["session", "import", "--yes"], ""));
        let mut hooks = Vec::new();
        while hooks.is_empty() || !import.is_finished() {
            hooks.push(one_turn(user, hooks.len())?);
            thread::sleep(PAUSE_BETWEEN_HOOKS);
        }
        Ok((import.join().unwrap_or_else(|fault| panic::resume_unwind(fault))?, hooks))
    })
}

/// The slower of a session's start and a capture, both of which write to the store.
fn one_turn(user: &User, number: usize) -> Result<Duration> {
    let said = json!([{"by": "user", "text": format!("Turn {number}"), "at": number}]);
    let payload = json!({"session_id": format!("live-{number}"), "said": said}).to_string();
    let start = user.run(&["hook", "session-start", "-H", "opencode"], &payload)?;
    Ok(start.time.max(user.run(&["hook", "session-end", "-H", "opencode"], &payload)?.time))
}

/// Two in three sessions are Claude Code's, and the rest Codex's. Gives their number.
fn write_history(user: &User, bytes: u64) -> Result<usize> {
    let mut corpus = Corpus::new(7);
    let output = |corpus: &mut Corpus| {
        let lines = corpus.below(WORDS_OF_OUTPUT / 8) + 1;
        (0..lines).map(|_| format!("    \"{}\": {}\n", corpus.words(1), corpus.words(7))).collect()
    };
    let outputs: Vec<String> = (0..OUTPUTS).map(|_| output(&mut corpus)).collect();
    let (mut written, mut sessions) = (0, 0);
    while written < bytes {
        written += write_session(user, sessions, &mut corpus, &outputs)?;
        sessions += 1;
    }
    Ok(sessions)
}

/// Gives the user so many imported sessions, whose tools printed next to nothing.
pub fn import_sessions(user: &User, count: usize) -> Result<()> {
    let mut corpus = Corpus::new(7);
    for number in 0..count {
        write_session(user, number, &mut corpus, &["Done".into()])?;
    }
    user.run(&["session", "import", "--yes"], "").map(drop)
}

/// Gives the size of its file.
fn write_session(user: &User, number: usize, corpus: &mut Corpus, outputs: &[String]) -> Result<u64> {
    let is_codex = number % 3 == 2;
    let folder = user.path(if is_codex { ".codex/sessions/2026/01/01" } else { ".claude/projects/all" });
    fs_err::create_dir_all(&folder)?;
    let path = folder.join(format!("session-{number}.jsonl"));
    let mut session = Session {
        id: format!("session-{number}"),
        cwd: user.project(number % 5).display().to_string(),
        at: Timestamp::from_second(1_700_000_000 + number as i64 * 3_600)?,
        file: BufWriter::new(fs_err::File::create(&path)?),
        is_codex,
    };
    session.converse(corpus, outputs)?;
    session.file.flush()?;
    Ok(fs_err::metadata(path)?.len())
}

struct Session {
    id: String,
    cwd: String,
    at: Timestamp,
    file: BufWriter<fs_err::File>,
    is_codex: bool,
}

impl Session {
    fn converse(&mut self, corpus: &mut Corpus, outputs: &[String]) -> Result<()> {
        if self.is_codex {
            self.row(json!({"type": "session_meta", "payload": {"id": self.id, "cwd": self.cwd}}))?;
        }
        for _ in 0..REQUESTS {
            self.say("user", &corpus.words(60))?;
            for step in 0..STEPS_PER_REQUEST {
                let output = &outputs[corpus.below(outputs.len())];
                match step % 5 {
                    0 => self.command(&corpus.words(8), output, corpus.below(8) == 0)?,
                    1 => self.edit(&format!("{}/src/{}.rs", self.cwd, corpus.words(1)), output)?,
                    _ => self.read(output)?,
                }
                if step % 3 == 2 {
                    self.say("assistant", &corpus.words(80))?;
                }
            }
        }
        Ok(())
    }

    fn say(&mut self, role: &str, text: &str) -> Result<()> {
        if !self.is_codex {
            return self.row(
                json!({"type": role, "message": {"role": role, "content": [{"type": "text", "text": text}]}}),
            );
        }
        let kind = if role == "user" { "UserMessage" } else { "AgentMessage" };
        self.item(json!({"type": kind, "content": [{"type": "text", "text": text}]}))
    }

    fn command(&mut self, line: &str, output: &str, failed: bool) -> Result<()> {
        if !self.is_codex {
            return self.tool("Bash", json!({"command": line}), output, failed);
        }
        let command = json!(["/bin/bash", "-lc", line]);
        self.item(json!({"type": "CommandExecution", "command": command, "aggregated_output": output, "exit_code": u8::from(failed)}))?;
        self.tool("exec", json!(line), output, failed)
    }

    fn edit(&mut self, file: &str, contents: &str) -> Result<()> {
        if !self.is_codex {
            return self.tool("Write", json!({"file_path": file, "content": contents}), contents, false);
        }
        self.item(json!({"type": "FileChange", "changes": {file: {"type": "add", "content": contents}}}))?;
        self.tool("exec", json!(contents), "Done", false)
    }

    fn read(&mut self, contents: &str) -> Result<()> {
        self.tool("Read", json!({"file_path": self.cwd}), contents, false)
    }

    fn tool(&mut self, name: &str, input: Value, output: &str, failed: bool) -> Result<()> {
        let id = format!("call-{}", self.at);
        if self.is_codex {
            let call =
                json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": input.to_string()});
            self.row(json!({"type": "response_item", "payload": call}))?;
            let output = json!([{"type": "input_text", "text": output}]);
            let result = json!({"type": "custom_tool_call_output", "call_id": id, "output": output});
            return self.row(json!({"type": "response_item", "payload": result}));
        }
        let call = json!({"type": "tool_use", "id": id, "name": name, "input": input});
        self.row(json!({"type": "assistant", "message": {"role": "assistant", "content": [call]}}))?;
        let result = json!({"tool_use_id": id, "type": "tool_result", "content": output, "is_error": failed});
        // Claude Code writes each result twice.
        self.row(json!({"type": "user", "message": {"role": "user", "content": [result]}, "toolUseResult": {"stdout": output}}))
    }

    fn item(&mut self, mut item: Value) -> Result<()> {
        item["id"] = format!("item-{}", self.at).into();
        self.row(json!({"type": "event_msg", "payload": {"type": "item_completed", "item": item}}))
    }

    fn row(&mut self, mut row: Value) -> Result<()> {
        self.at += SignedDuration::from_secs(1);
        row["timestamp"] = self.at.to_string().into();
        if !self.is_codex {
            (row["uuid"], row["cwd"]) = (format!("{}-{}", self.id, self.at).into(), self.cwd.clone().into());
        }
        Ok(writeln!(self.file, "{row}")?)
    }
}
