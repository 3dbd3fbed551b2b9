//! The threads that Codex has kept.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use jiff::Timestamp;
use serde_json::Value;
use signet_harness::row::{self, items, string};
use signet_harness::{Archive, History, PastSession, files, no_session_in};

use crate::{titles, transcript};

/// `YYYY/MM/DD`
const LEVELS: usize = 3;

pub fn list(config: &Path, archive: &dyn Archive) -> History {
    let mut history = History::default();
    for folder in ["sessions", "archived_sessions"] {
        for file in files::below(&config.join(folder), LEVELS, &[".jsonl", ".jsonl.zst"]) {
            // Codex goes on in the plain file where both exist.
            let has_plain_twin =
                file.extension().is_some_and(|it| it == "zst") && file.with_extension("").is_file();
            if !has_plain_twin {
                history.add(&file, thread_in(&file, archive));
            }
        }
    }
    let (mut titles, mut copies) = (titles::all(config), copies(config));
    for thread in &mut history.sessions {
        thread.extra.extend(titles.remove(&thread.key));
        thread.copied_until = copies.remove(&thread.key);
    }
    history
}

fn thread_in(file: &Path, archive: &dyn Archive) -> io::Result<Option<PastSession>> {
    // A legacy fork has its parent's after its own.
    let is_meta = |line: &str| row::has_any(line, &[r#""session_meta""#]);
    let Some(line) = archive.find_line(file, &is_meta)? else { return no_session_in(file, archive) };
    let first = row::parse(&line);
    let meta = &first["payload"];
    let source = meta["source"].to_string();
    let is_own_job = ["memory_consolidation", "guardian"].iter().any(|job| source.contains(job));
    let (Some(id), false) = (meta["id"].as_str(), is_own_job) else { return Ok(None) };

    let thread = PastSession::in_file(id, file, string(&meta["cwd"]))?;
    Ok(Some(PastSession {
        remote: meta["git"]["repository_url"].as_str().map(str::to_owned),
        commit: meta["git"]["commit_hash"].as_str().map(str::to_owned),
        began: row::time(&first["timestamp"]),
        extra: Vec::from_iter(transcript::parent(meta)),
        ..thread
    }))
}

/// The threads that Codex copied from another harness, each with the time when it had done so.
fn copies(config: &Path) -> BTreeMap<String, Timestamp> {
    let ledger: Value =
        files::read_json(&config.join("external_agent_session_imports.json")).unwrap_or_default();
    let copy = |record: &Value| {
        let after =
            record["imported_at"].as_i64().and_then(|at| Timestamp::from_second(at.saturating_add(1)).ok());
        (string(&record["imported_thread_id"]).to_owned(), after.unwrap_or(Timestamp::MAX))
    };
    items(&ledger["records"]).iter().map(copy).collect()
}
