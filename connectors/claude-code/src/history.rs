//! The transcripts that Claude Code has kept.

use std::io;
use std::path::Path;

use signet_harness::row::{self, string};
use signet_harness::{Archive, Entry, History, PastSession, Relation, files, no_session_in};

/// A workflow's subagents lie in `SLUG/SESSION/subagents/workflows/RUN`.
const LEVELS: usize = 5;

pub fn list(config: &Path, archive: &dyn Archive) -> History {
    let mut history = History::default();
    for file in files::below(&config.join("projects"), LEVELS, &[".jsonl"]) {
        history.add(&file, session_in(&file, archive));
    }
    history
}

pub fn session_in(file: &Path, archive: &dyn Archive) -> io::Result<Option<PastSession>> {
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    let agent = name.strip_prefix("agent-");
    // A journal is no conversation, and nor is what Claude Code's own helpers write.
    let is_own_helper =
        agent.is_some_and(|agent| agent.starts_with("acompact-") || agent.starts_with("aprompt_"));
    if name == "journal" || is_own_helper {
        return Ok(None);
    }
    let names_folder = |line: &str| row::has_any(line, &[r#""cwd":"#]) && row::parse(line)["cwd"].is_string();
    let Some(line) = archive.find_line(file, &names_folder)? else { return no_session_in(file, archive) };
    let first = row::parse(&line);
    if agent.is_some() && first["message"]["content"] == "Warmup" {
        return Ok(None);
    }

    let mut session = PastSession::in_file(agent.unwrap_or(&name), file, string(&first["cwd"]))?;
    session.began = row::time(&first["timestamp"]);
    // A subagent's rows have its parent's id.
    if agent.is_some() {
        session.extra.push(Entry::parent(string(&first["sessionId"]).into(), Relation::Subagent));
    } else if let Some(original) = first["forkedFrom"]["sessionId"].as_str() {
        session.extra.push(Entry::parent(original.into(), Relation::Fork));
    }
    Ok(Some(session))
}
