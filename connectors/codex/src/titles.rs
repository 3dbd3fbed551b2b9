//! The names of threads, which Codex keeps apart from their rollout files.

use std::collections::BTreeMap;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use serde_json::Value;
use signet_harness::{Entry, Namer, files, row};

const INDEX: &str = "session_index.jsonl";
/// The index only grows, and a running thread's name is near its end.
const SEARCHED_BYTES: u64 = 256 << 10;

/// Each thread's latest name.
pub fn all(config: &Path) -> BTreeMap<String, Entry> {
    let index = config.join(INDEX);
    let rows =
        if index.is_file() { files::read_lines::<Value>(&index).unwrap_or_default() } else { Vec::new() };
    rows.iter().filter_map(|named| Some((named["id"].as_str()?.to_owned(), title(named)?))).collect()
}

pub fn latest(config: &Path, thread: &str) -> Option<Entry> {
    let path = config.join(INDEX);
    // Opening a named pipe would wait for ever.
    if !path.is_file() {
        return None;
    }
    let mut file = fs_err::File::open(path).ok()?;
    let start = file.metadata().ok()?.len().saturating_sub(SEARCHED_BYTES);
    file.seek(SeekFrom::Start(start)).ok()?;
    let mut bytes = Vec::new();
    file.take(SEARCHED_BYTES).read_to_end(&mut bytes).ok()?;

    let index = String::from_utf8_lossy(&bytes);
    let mut rows = index.lines().rev().filter(|line| line.contains(thread)).map(row::parse);
    title(&rows.find(|named| named["id"] == thread)?)
}

fn title(named: &Value) -> Option<Entry> {
    Entry::title(Namer::User, row::string(&named["thread_name"]))
}
