//! Erasing a memory, a session or a secret's value from every copy that Signet keeps, and saying where it could not.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use aho_corasick::AhoCorasick;
use memchr::memmem;
use rusqlite::Connection;
use serde::Serialize;
use signet_harness::{files, injected, text};

use crate::error::StoreError;
use crate::ids::{MemoryId, SessionId};
use crate::index::{self, Corpus};
use crate::layout::Layout;
use crate::memory::{self, MemoryError, snapshot};
use crate::project::Project;
use crate::projects::{self, Folders};
use crate::secrets::{self, Reach, SecretError};
use crate::sessions::{self, SessionError, queue, unstored};
use crate::shelf::View;
use crate::store::Store;
use crate::sync;

/// A shorter text would be found in files by chance.
const SHORTEST_TELLING_TEXT: usize = 12;
/// So much of a memory is looked for in sessions and in files.
const SAMPLE_WIDTH: usize = 200;
const MOST_CANDIDATES: usize = 10_000;

/// Where erased text still is.
#[derive(Debug, Default, Serialize)]
pub struct Remains {
    /// What went wrong, a sentence each. Erasing again tries again.
    pub failures: Vec<String>,
    /// Files that are kept as they are, for the user to delete.
    pub copies: Vec<PathBuf>,
    /// The ids of the captured sessions in which the same words were said.
    pub sessions: Vec<SessionId>,
    /// Its text went with an earlier purge, so copies of that could not be looked for.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub already_removed: bool,
}

impl Remains {
    pub fn is_empty(&self) -> bool {
        self.failures.is_empty()
            && self.copies.is_empty()
            && self.sessions.is_empty()
            && !self.already_removed
    }
}

/// Erases memories with their history. If one of the ids is not known, none is erased.
pub fn purge_memories(store: &Store, view: &View, ids: &[MemoryId]) -> Result<Remains, MemoryError> {
    let mut present = BTreeSet::new();
    for id in ids {
        match memory::get(store, view, id) {
            Err(MemoryError::NotFound(_)) if store.was_erased(id)? => memory::file::regenerate(store)?,
            found => _ = present.insert(found?.id),
        }
    }
    let contents = if present.is_empty() { Vec::new() } else { memory::purge(store, view, &present)? };
    let samples: Vec<_> = contents.iter().map(|content| text::cut(content, SAMPLE_WIDTH)).collect();
    let mut traces: Vec<_> = samples.iter().filter_map(|sample| sample.lines().next()).collect();
    traces.retain(|line| line.len() >= SHORTEST_TELLING_TEXT);
    traces.extend(ids.iter().map(|id| &**id));
    let mut remains = from_other_files(store, &traces, &samples)?;
    remains.sessions = store.open()?.read(|db| sessions_holding(db, &samples))?;
    remains.already_removed = present.is_empty();
    Ok(remains)
}

/// Erases a session with its subagents.
pub fn forget_session(store: &Store, view: &View, id: &str) -> Result<Remains, SessionError> {
    let ids = match sessions::forget(store, view, id) {
        Err(SessionError::NotFound(_)) if store.was_erased(id)? => vec![id.into()],
        ids => ids?,
    };
    Ok(from_other_files(store, &ids.iter().map(|id| &**id).collect::<Vec<_>>(), &[])?)
}

/// Erases a project's memories and sessions.
pub fn forget_project(store: &Store, project: &Project, folders: Folders) -> Result<Remains, MemoryError> {
    let erased = projects::erase(store, project, folders)?;
    let mut remains = from_other_files(store, &[], &[])?;
    remains.copies = copies_naming(&store.layout, &erased)?;
    Ok(remains)
}

/// Puts a secret in the vault. Unless it is word-like and the user `chose` no more, it is then redacted from
/// what was stored earlier.
pub fn put_secret(
    store: &Store,
    name: &str,
    value: &str,
    chose: Option<Reach>,
) -> Result<(Reach, Remains), SecretError> {
    let reach = secrets::put(&store.layout, name, value, chose)?;
    let remains = match reach {
        Reach::Everywhere => {
            scrub(store, &[value.into()]).map_err(|error| SecretError::NotScrubbed(error.to_string()))?
        }
        Reach::Output => Remains::default(),
    };
    Ok((reach, remains))
}

/// Redacts anew the memories and sessions that hold one of the vault's `values`.
pub(crate) fn scrub(store: &Store, values: &[String]) -> Result<Remains, MemoryError> {
    if values.is_empty() || store.existing()?.is_none() {
        return Ok(Remains::default());
    }
    let values: Vec<_> = values.iter().map(|value| text::normalise(value)).collect();
    for value in &values {
        sync::follow_scrub(store, value)?;
        memory::scrub(store, value)?;
        sessions::scrub(store, value)?;
    }
    let values: Vec<_> = values.iter().map(String::as_str).collect();
    // A snapshot holds them as JSON.
    let as_json: Vec<_> = values.iter().map(|value| serde_json::Value::from(*value).to_string()).collect();
    let mut traces = values.clone();
    traces.extend(as_json.iter().map(|quoted| &quoted[1..quoted.len() - 1]));
    Ok(from_other_files(store, &traces, &values)?)
}

/// Finishes an erasure that the store's rows have had. A copy is known by one of `traces`, byte for byte, or
/// in a session's file by the words of one of `samples`.
fn from_other_files(store: &Store, traces: &[&str], samples: &[&str]) -> Result<Remains, StoreError> {
    let layout = &store.layout;
    let mut failures = store.take_warnings();
    failures.extend(sync::follow_erasure(store).err().map(|error| error.to_string()));
    if let Err(error) = snapshot::retake(store) {
        failures.push(format!("`{}` could not be replaced: {error}", layout.snapshot_file().display()));
    }
    for folder in [layout.root().into(), layout.state_dir(), layout.edited_dir()] {
        failures.extend(files::remove_drafts(&folder).err().map(|error| error.to_string()));
    }
    failures.extend(queue::follow_erasure(store).err().map(|error| error.to_string()));
    if !store.open()?.empty_log()? {
        failures.push(format!(
            "another program is reading `{}`, so the text stays in that file or its log until it has finished",
            layout.store_file().display()
        ));
    }
    let mut copies = Vec::new();
    for path in kept_files(layout).into_iter().chain(unstored::left_behind(store)?) {
        if holds_any(&path, traces)? || (unstored::is_session_file(&path) && quotes_any(&path, samples)?) {
            copies.push(path);
        }
    }
    Ok(Remains { failures, copies, ..Remains::default() })
}

/// The kept files in which one of these ids stands. There may be thousands, so they are sought together.
fn copies_naming(layout: &Layout, ids: &[String]) -> io::Result<Vec<PathBuf>> {
    let ids = AhoCorasick::new(ids).map_err(io::Error::other)?;
    let mut copies = Vec::new();
    for path in kept_files(layout) {
        if ids.stream_find_iter(fs_err::File::open(&path)?).next().transpose()?.is_some() {
            copies.push(path);
        }
    }
    Ok(copies)
}

fn sessions_holding(db: &Connection, samples: &[&str]) -> Result<Vec<SessionId>, StoreError> {
    let (shelves, mut ids) = (View::everything().shelves(db)?, BTreeSet::new());
    let withdrawn = sessions::withdrawn_turns(db)?;
    for sample in samples {
        let wanted = fold(sample.trim_end_matches(['.', '!']));
        let indexed = index::holding(db, Corpus::Turns, &shelves, whole_words(sample))?;
        for doc in indexed.into_iter().rev().take(MOST_CANDIDATES).chain(withdrawn.iter().copied()) {
            if let Some((session, turn)) = sessions::turn_at(db, doc)?
                && fold(&turn.text).contains(&wanted)
            {
                ids.insert(session.id);
            }
        }
    }
    Ok(ids.into_iter().collect())
}

/// Whether the quoted lines of a session's file have the words of one of `samples`.
fn quotes_any(path: &Path, samples: &[&str]) -> io::Result<bool> {
    let bytes = fs_err::read(path)?;
    let file = String::from_utf8_lossy(&bytes);
    let quoted: Vec<_> = file.lines().filter_map(|line| line.strip_prefix('>')).collect();
    let said = fold(&quoted.join("\n"));
    for sample in samples {
        let wanted = fold(&injected::quote(whole_words(sample).trim_end_matches(['.', '!'])));
        let stands_alone = |at: usize| {
            !said[..at].ends_with(char::is_alphanumeric)
                && !said[at + wanted.len()..].starts_with(char::is_alphanumeric)
        };
        if !wanted.is_empty() && said.match_indices(&wanted).any(|(at, _)| stands_alone(at)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn fold(text: &str) -> String {
    text::one_line(text, usize::MAX).to_lowercase()
}

/// A sample may have been cut in the middle of its last word.
fn whole_words(sample: &str) -> &str {
    match sample.rsplit_once(' ') {
        Some((start, _)) if text::chars(sample) >= SAMPLE_WIDTH => start,
        _ => sample,
    }
}

/// The files that hold stored text and that an erasure may leave as they are.
fn kept_files(layout: &Layout) -> Vec<PathBuf> {
    let mut folders =
        vec![layout.replaced_dir(), layout.backups_dir(), layout.edited_dir(), queue::folder(layout)];
    let mut found = Vec::new();
    while let Some(folder) = folders.pop() {
        for entry in fs_err::read_dir(folder).into_iter().flatten().flatten() {
            match entry.file_type() {
                Ok(kind) if kind.is_dir() => folders.push(entry.path()),
                Ok(kind) if kind.is_file() => found.push(entry.path()),
                _ => {}
            }
        }
    }
    found.sort();
    found
}

fn holds_any(path: &Path, traces: &[&str]) -> io::Result<bool> {
    let overlap = traces.iter().map(|trace| trace.len()).max().unwrap_or_default();
    let (mut file, mut window) = (fs_err::File::open(path)?, Vec::new());
    while file.by_ref().take(1 << 20).read_to_end(&mut window)? > 0 {
        if traces.iter().any(|trace| memmem::find(&window, trace.as_bytes()).is_some()) {
            return Ok(true);
        }
        window.drain(..window.len().saturating_sub(overlap));
    }
    Ok(false)
}
