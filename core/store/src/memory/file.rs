//! `MEMORY.md`: the foremost global memories, for people, for other tools, and for when the store fails.

use rusqlite::Connection;
use signet_harness::{files, text};

use super::Memory;
use super::read::{self, Pinning};
use crate::error::StoreError;
use crate::layout::{GENERATED_HEADER, generated_part};
use crate::secrets::Redactor;
use crate::shelf::View;
use crate::store::Store;

const MOST_MEMORIES: u32 = 100;
const LONGEST_ITEM: usize = 500;
const BUDGET: usize = 10_000;
/// Of the copy that a restore or a repair saves.
pub(crate) const SAVED_NAME: &str = "MEMORY.md";
/// Half a rule may say the opposite of the whole.
const CUT_PIN: &str = " [This rule is cut short; ask the user for the rest.]";

/// Brings the file up to date, unless it is the user's own.
pub fn regenerate(store: &Store) -> Result<(), StoreError> {
    store.open()?.write(|db| store.derived(refresh(store, db)).map(drop))
}

/// The caller holds the store's lock, so the last writer's file is also the latest.
pub(super) fn refresh(store: &Store, db: &Connection) -> Result<(), StoreError> {
    let path = store.layout.memory_file();
    // What cannot be read is not ours.
    let Ok(old) = files::read_text(&path).map(Option::unwrap_or_default) else { return Ok(()) };
    let old_body = generated_part(&old);
    if old_body.is_none() && !old.trim().is_empty() {
        return Ok(());
    }
    let (view, latest) = (View::global(), store.clock.latest_plausible());
    let mut memories = read::foremost_in(db, &view, Pinning::Pinned, MOST_MEMORIES, latest)?;
    let room = MOST_MEMORIES - memories.len() as u32;
    memories.extend(read::foremost_in(db, &view, Pinning::Unpinned, room, latest)?);
    // By its id, a repair knows a line for a later state of a memory in the snapshot.
    let line =
        |memory: &Memory| format!("{} <!-- {} -->", memory.item(&store.clock, LONGEST_ITEM), memory.id);
    let items: Vec<_> = memories.iter().map(line).collect();
    let items = items.join("\n");
    let new = render(text::cut(&items, BUDGET));
    if new == old {
        return Ok(());
    }
    // Agents write to a file of this name out of habit.
    if old_body.is_some_and(|body| render(body) != old) {
        let folder = store.layout.edited_dir();
        files::create_private_dir(&folder)?;
        files::write_atomic(
            &folder.join(format!("MEMORY.{:.8}.md", files::sha256(old.as_bytes()))),
            Redactor::for_storage(&store.layout).text(&old).as_bytes(),
        )?;
    }
    // A user who has since taken the file's own line out wants the file in git.
    let draft = format!("{}*", files::DRAFT);
    let ignored = if old_body.is_none() { vec!["/MEMORY.md", &draft] } else { vec![draft.as_str()] };
    keep_out_of_git(store, &ignored)?;
    Ok(files::write_atomic(&path, new.as_bytes())?)
}

/// The file, redacted, if it is ours and lists anything.
pub(crate) fn text_to_save(store: &Store) -> Option<String> {
    let file = files::read_text(&store.layout.memory_file()).ok()??;
    if generated_part(&file)?.is_empty() {
        return None;
    }
    Some(Redactor::for_storage(&store.layout).text(&file))
}

/// Rewrites the saved copies of the file, so that what is erased from the store leaves them too.
pub(super) fn revise_saved(store: &Store, revise: impl Fn(&str) -> String) -> std::io::Result<()> {
    let mut paths: Vec<_> = store.layout.saved_dirs().iter().map(|folder| folder.join(SAVED_NAME)).collect();
    for entry in files::optional(fs_err::read_dir(store.layout.edited_dir()))?.into_iter().flatten() {
        paths.push(entry?.path());
    }
    for path in paths {
        let Ok(Some(old)) = files::read_text(&path) else { continue };
        let new = revise(&old);
        if new != old {
            files::write_atomic(&path, new.as_bytes())?;
        }
    }
    Ok(())
}

/// `file` without the items that list a memory with one of `contents`.
pub(super) fn without_items(file: &str, contents: &[String]) -> String {
    let items: Vec<_> =
        contents.iter().map(|it| format!("- {} (", text::one_line(it, LONGEST_ITEM))).collect();
    file.split_inclusive('\n').filter(|line| !items.iter().any(|item| line.starts_with(item))).collect()
}

/// Workspaces are often repositories that get pushed. Lines are only added to the user's file.
fn keep_out_of_git(store: &Store, patterns: &[&str]) -> std::io::Result<()> {
    let path = store.layout.root().join(".gitignore");
    let old = files::optional(fs_err::read(&path))?.unwrap_or_default();
    let has =
        |pattern: &str| old.split(|byte| *byte == b'\n').any(|line| line.trim_ascii() == pattern.as_bytes());
    let missing: Vec<_> = patterns.iter().copied().filter(|pattern| !has(pattern)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    if !old.is_empty() {
        let backups = store.layout.backups_dir();
        files::create_private_dir(&backups)?;
        files::write_atomic(&backups.join(format!("gitignore-{:.8}", files::sha256(&old))), &old)?;
    }
    let gap = if old.last().is_none_or(|last| *last == b'\n') { "" } else { "\n" };
    let added = format!("{gap}# Generated by Signet\n{}\n", missing.join("\n"));
    files::write_atomic(&path, &[&old, added.as_bytes()].concat())
}

/// What the generated file lists, as far as its lines tell.
#[derive(Default)]
pub struct Listed {
    pub memories: Vec<Memory>,
    /// Anyone may have written its lines then, so none of them counts as a pin.
    pub is_edited: bool,
}

pub fn listed(store: &Store) -> std::io::Result<Listed> {
    let file = files::read_text(&store.layout.memory_file())?.unwrap_or_default();
    let Some(body) = generated_part(&file) else { return Ok(Listed::default()) };
    let is_edited = render(body) != file;
    let mut memories = Vec::new();
    for line in body.lines() {
        let Some(mut memory) = read_line(store, line) else { continue };
        if memory.pinned && is_cut(&memory.content) {
            memory.content += CUT_PIN;
        }
        if memory.pinned && is_edited {
            (memory.pinned, memory.created_at) = (false, store.clock.now());
        }
        memories.push(memory);
    }
    Ok(Listed { memories, is_edited })
}

/// Whether `listed` is what the file would show of the text of `memory`.
pub(super) fn shows(listed: &Memory, memory: &Memory) -> bool {
    listed.content.trim_end_matches(CUT_PIN) == text::one_line(&memory.content, LONGEST_ITEM)
}

fn read_line(store: &Store, line: &str) -> Option<Memory> {
    let zone = store.clock.zone();
    match line.strip_suffix(" -->").and_then(|rest| rest.rsplit_once(" <!-- ")) {
        Some((item, id)) => Some(Memory { id: id.into(), ..Memory::from_item(item, zone)? }),
        // The first release wrote no ids.
        None => Memory::from_item(line, zone),
    }
}

fn is_cut(content: &str) -> bool {
    content.ends_with('…') && text::chars(content) == LONGEST_ITEM
}

/// The checksum in the header is how an edit is noticed.
fn render(body: &str) -> String {
    let checksum = files::sha256(body.as_bytes());
    format!(
        "{GENERATED_HEADER} ({checksum:.8}). Edits are moved to .signet/edited; use `signet remember --global`. -->\n\n{body}\n"
    )
}
