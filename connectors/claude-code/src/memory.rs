//! The memory that Claude Code keeps for each project, in `projects/SLUG/memory`.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde_json::Value;
use signet_harness::{Archive, Host, Note, OwnMemory, files, text};

use crate::{history, places};

/// A longer slug is cut here, and gains a hash.
const LONGEST_SLUG: usize = 200;
const LEVELS: usize = 2;

pub fn folders(config: &Path, project: Option<&Path>) -> Vec<PathBuf> {
    let projects = config.join("projects");
    match project {
        Some(project) => vec![projects.join(slug(project)).join("memory")],
        None => {
            files::entries(&projects).iter().map(|it| it.join("memory")).filter(|it| it.is_dir()).collect()
        }
    }
}

pub fn read(host: &Host, archive: &dyn Archive, folder: &Path) -> io::Result<OwnMemory> {
    let mut notes = Vec::new();
    for file in files::below(folder, LEVELS, &[".md"]) {
        let name = file.strip_prefix(folder).unwrap_or(&file);
        // What a team shares is not the user's.
        if !name.starts_with("team") {
            notes.extend(note_in(&file, name)?);
        }
    }
    let projects = if notes.is_empty() { Vec::new() } else { folders_filed_in(host, archive, folder) };
    Ok(OwnMemory { projects, notes })
}

/// A slug cannot be reversed, so this tries the folders in which Claude Code is known to have run.
fn folders_filed_in(host: &Host, archive: &dyn Archive, memory: &Path) -> Vec<PathBuf> {
    let Some(project_dir) = memory.parent() else { return Vec::new() };
    let state: Value = files::read_json(&places::state_file(host)).unwrap_or_default();
    let mut known: BTreeSet<_> = state["projects"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(folder, _)| PathBuf::from(folder))
        .collect();
    for transcript in files::below(project_dir, 0, &[".jsonl"]) {
        known.extend(history::session_in(&transcript, archive).ok().flatten().map(|session| session.cwd));
    }
    let name = project_dir.file_name().unwrap_or_default().to_string_lossy();
    let is_filed_here = |folder: &&Path| match slug(folder) {
        long if long.len() > LONGEST_SLUG => name.starts_with(&long[..LONGEST_SLUG]),
        slug => slug == name,
    };
    // The memory is the repository's, in whichever of its folders a session started.
    let found: BTreeSet<_> =
        known.iter().flat_map(|folder| folder.ancestors()).filter(is_filed_here).collect();
    found.into_iter().map(Path::to_owned).collect()
}

/// JavaScript replaces each UTF-16 unit.
fn slug(folder: &Path) -> String {
    let replaced = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii_alphanumeric() => char::from(byte),
        _ => '-',
    };
    folder.to_string_lossy().encode_utf16().map(replaced).collect()
}

/// `None` for a file that is not text, or says nothing.
fn note_in(file: &Path, name: &Path) -> io::Result<Option<Note>> {
    let Ok(Some(whole)) = files::read_text(file) else { return Ok(None) };
    let (front_matter, body) = text::split_front_matter(&whole);
    let field = |key: &str| {
        let value = front_matter.lines().find_map(|line| line.trim().strip_prefix(key)?.strip_prefix(':'))?;
        Some(value.trim().trim_matches(['"', '\'']).to_owned()).filter(|value| !value.is_empty())
    };
    let body = if name == Path::new("MEMORY.md") { facts_in_index(body) } else { body.trim().to_owned() };
    let text = if body.is_empty() { field("description").unwrap_or_default() } else { body };
    if text.is_empty() {
        return Ok(None);
    }
    Ok(Some(Note {
        file: file.into(),
        name: name.to_string_lossy().into(),
        text,
        kind: field("type"),
        session: field("originSessionId"),
        changed: Timestamp::try_from(fs_err::metadata(file)?.modified()?).unwrap_or_default(),
    }))
}

/// The index lists the other files. Early releases wrote the facts themselves there.
fn facts_in_index(index: &str) -> String {
    let is_pointer =
        |line: &&str| line.trim_start_matches(['-', '*', ' ']).starts_with('[') && line.contains(".md)");
    let rest: Vec<_> = index.lines().filter(|line| !is_pointer(line)).collect();
    let has_facts = rest.iter().any(|line| !line.trim().is_empty() && !line.starts_with('#'));
    if has_facts { rest.join("\n").trim().into() } else { String::new() }
}
