//! The names of threads, which Codex keeps apart from their rollout files.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use signet_harness::{Entry, Namer, row};

/// The index only grows, and a running thread's name is near its end.
const SEARCHED_BYTES: u64 = 256 << 10;

pub fn latest(config: &Path, thread: &str) -> Option<Entry> {
    let path = config.join("session_index.jsonl");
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
    let named = rows.find(|named| named["id"] == thread)?;
    Entry::title(Namer::User, row::string(&named["thread_name"]))
}
