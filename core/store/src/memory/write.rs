//! Storing, changing and erasing memories.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::writer::{Author, Stored, Writer};
use super::{Memory, MemoryError, file, read};
use crate::ids::{DocId, MemoryId};
use crate::project::Project;
use crate::removals::{Removal, SUPERSEDED_BY};
use crate::secrets::Redactor;
use crate::shelf::View;
use crate::store::Store;
use crate::{live, removals, sql};

/// What is `None` stays.
#[derive(Debug, Clone, Default)]
pub struct Update {
    pub content: Option<String>,
    pub kind: Option<String>,
    pub tags: Option<Vec<String>>,
    pub importance: Option<f64>,
    pub pinned: Option<bool>,
    pub scope: Option<Scope>,
    pub reason: String,
}

/// Where a memory is seen.
#[derive(Debug, Clone)]
pub enum Scope {
    Global,
    Project(Project),
}

/// Where a memory that supersedes another belongs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// Where the old one was.
    Inherited,
    /// Where the new one itself says.
    Chosen,
}

/// Runs `work` as one transaction, which is on the disk when this returns.
pub(crate) fn writing<T>(
    store: &Store,
    work: impl FnOnce(&mut Writer) -> Result<T, MemoryError>,
) -> Result<T, MemoryError> {
    let (redactor, now) = (Redactor::for_storage(&store.layout), store.clock.now());
    let (result, removed) = store.open()?.write_durably(|db| {
        let mut writer = Writer::new(db, &redactor, now);
        let result = work(&mut writer)?;
        writer.index()?;
        if writer.touched_global {
            store.derived(file::refresh(store, db))?;
        }
        Ok::<_, MemoryError>((result, writer.removals))
    })?;
    store.derived(removals::note(&store.layout, &removed))?;
    Ok(result)
}

/// Stores one memory. Saying it again keeps the earlier one, which takes on a new pin and new tags.
pub fn remember(store: &Store, author: Author, memory: Memory) -> Result<(Memory, Stored), MemoryError> {
    writing(store, |writer| store_or_merge(writer, author, memory))
}

/// Stores `new` and forgets the memory `old_id`, both or neither. The replacement of a private memory is
/// private too, and that of a pin is pinned. A memory that several projects see, and that is replaced for one, stays for the others.
pub fn supersede(
    store: &Store,
    view: &View,
    author: Author,
    old_id: &MemoryId,
    mut new: Memory,
    reach: Placement,
) -> Result<(Memory, Stored), MemoryError> {
    writing(store, |writer| {
        let (_, old) = read::find(writer.db, view, old_id)?;
        if old.pinned && author == Author::Agent {
            return Err(MemoryError::Pinned(old.id));
        }
        new.pinned |= old.pinned;
        if reach == Placement::Inherited {
            new.project.clone_from(&old.project);
        }
        if old.private {
            (new.private, new.agent) = (true, old.agent);
        }
        let still_holds_elsewhere = new.project.is_some() && new.project != old.project;
        let (kept, stored) = store_or_merge(writer, author, new)?;
        if kept.id != old.id && !still_holds_elsewhere {
            let (found, now) = (read::find(writer.db, view, &old.id)?, writer.now);
            let reason = format!("{SUPERSEDED_BY}{}", kept.id);
            writer.revise(found, author, &reason, |old| old.forgotten_at = old.forgotten_at.or(Some(now)))?;
            if old.forgotten_at.is_none() {
                writer.removals.push(Removal::Superseded { id: old.id, by: kept.id.clone() });
            }
        }
        Ok((kept, stored))
    })
}

fn store_or_merge(
    writer: &mut Writer,
    author: Author,
    memory: Memory,
) -> Result<(Memory, Stored), MemoryError> {
    let stored = writer.insert(memory.clone())?;
    let (doc, found) = read::find(writer.db, &View::everything(), &stored.id)?;
    if stored.is_new || found.pinned && author == Author::Agent {
        return Ok((found, stored));
    }
    let kept = writer.revise((doc, found), author, "stored again", |kept| kept.absorb(&memory))?;
    Ok((kept, stored))
}

/// Stores memories as they are given, in one transaction. One that is not fit gets its reason.
pub fn insert_all(store: &Store, memories: Vec<Memory>) -> Result<Vec<Result<Stored, String>>, MemoryError> {
    writing(store, |writer| {
        let outcome = |memory| match writer.insert(memory) {
            Err(MemoryError::Invalid(reason)) => Ok(Err(reason)),
            other => other.map(Ok),
        };
        memories.into_iter().map(outcome).collect()
    })
}

pub fn edit(
    store: &Store,
    view: &View,
    author: Author,
    id: &MemoryId,
    update: Update,
) -> Result<Memory, MemoryError> {
    let Update { content, kind, tags, importance, pinned, scope, reason } = update;
    writing(store, |writer| {
        let found = read::find(writer.db, view, id)?;
        if found.1.forgotten_at.is_some() {
            return Err(MemoryError::Forgotten(id.clone()));
        }
        writer.revise(found, author, &reason, |memory| {
            memory.content = content.unwrap_or(memory.content.clone());
            memory.kind = kind.unwrap_or(memory.kind.clone());
            memory.tags = tags.unwrap_or(memory.tags.clone());
            memory.importance = importance.unwrap_or(memory.importance);
            memory.pinned = pinned.unwrap_or(memory.pinned);
            match scope {
                Some(Scope::Global) => memory.project = None,
                Some(Scope::Project(project)) => memory.project = Some(project),
                None => {}
            }
        })
    })
}

/// Takes a memory and what it asserted out of all recall, until it is restored.
pub fn forget(
    store: &Store,
    view: &View,
    author: Author,
    id: &MemoryId,
    reason: &str,
) -> Result<Memory, MemoryError> {
    writing(store, |writer| {
        let (found, now) = (read::find(writer.db, view, id)?, writer.now);
        writer.revise(found, author, reason, |memory| memory.forgotten_at = memory.forgotten_at.or(Some(now)))
    })
}

/// A change that the user makes to any number of memories at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Forgotten,
    Restored,
    Pinned,
    Unpinned,
}

#[derive(Default)]
pub struct Marked {
    pub memories: Vec<Memory>,
    /// Those that did not have the mark already.
    pub changed: Vec<MemoryId>,
}

/// Marks all of the memories, or none.
pub fn mark_all(store: &Store, view: &View, ids: &[MemoryId], mark: Mark) -> Result<Marked, MemoryError> {
    writing(store, |writer| {
        let mut marked = Marked::default();
        for id in ids {
            let (doc, old) = read::find(writer.db, view, id)?;
            let old_version = old.version();
            let memory = mark_one(writer, (doc, old), mark)?;
            if memory.version() != old_version {
                marked.changed.push(memory.id.clone());
            }
            marked.memories.push(memory);
        }
        Ok(marked)
    })
}

fn mark_one(writer: &mut Writer, (doc, old): (DocId, Memory), mark: Mark) -> Result<Memory, MemoryError> {
    let (reason, pinned, forgotten_at) = match mark {
        Mark::Forgotten => ("forgotten", old.pinned, old.forgotten_at.or(Some(writer.now))),
        Mark::Restored => ("restored", old.pinned, None),
        Mark::Pinned | Mark::Unpinned if old.forgotten_at.is_some() => {
            return Err(MemoryError::Forgotten(old.id));
        }
        Mark::Pinned => ("pinned", true, None),
        Mark::Unpinned => ("unpinned", false, None),
    };
    writer.revise((doc, old), Author::User, reason, |memory| {
        (memory.pinned, memory.forgotten_at) = (pinned, forgotten_at);
    })
}

/// Erases memories from the store and from `MEMORY.md`, and gives every text that they have had.
pub(crate) fn purge(
    store: &Store,
    view: &View,
    ids: &BTreeSet<MemoryId>,
) -> Result<Vec<String>, MemoryError> {
    let contents = writing(store, |writer| {
        let mut contents = Vec::new();
        for id in ids {
            contents.extend(writer.erase(view, id)?);
        }
        Ok(contents)
    })?;
    let revised = file::revise_saved(store, |file| file::without_items(file, &contents));
    store.derived(revised.map_err(Into::into))?;
    Ok(contents)
}

/// Redacts anew the memories that hold `secret`, which has just been put in the vault.
pub(crate) fn scrub(store: &Store, secret: &str) -> Result<(), MemoryError> {
    writing(store, |writer| {
        let sql = "SELECT id FROM memories WHERE instr(content || tags, ?1) OR instr(history, ?2)
                   UNION SELECT memory FROM assertions WHERE memory IS NOT NULL AND instr(assertion, ?2)";
        let quoted = serde_json::Value::from(secret).to_string();
        for id in sql::rows(writer.db, sql, [secret, &quoted[1..quoted.len() - 1]], |row| {
            row.get::<_, MemoryId>(0)
        })? {
            let (doc, mut memory) = read::find(writer.db, &View::everything(), &id)?;
            writer.delete(doc, &memory)?;
            memory.prepare(writer.redactor, writer.now).map_err(MemoryError::Invalid)?;
            if writer.duplicate(doc.shelf(), &memory)?.is_some() {
                memory.forgotten_at = Some(writer.now);
            }
            writer.save(doc, &memory)?;
        }
        store.derived(file::revise_saved(store, |file| writer.redactor.text(file)).map_err(Into::into))?;
        Ok(live::drop_briefings_holding(writer.db, secret)?)
    })
}
