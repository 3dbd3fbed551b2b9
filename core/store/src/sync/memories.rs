//! Keeping memories and their records in step, both ways.
//!
//! Where two records have one text in one place, the lesser id has the row and the other is folded into it. That is
//! each machine's own doing, so the other has its row again as soon as the texts differ.

use rusqlite::Connection;

use super::memory_record::MemoryRecord;
use super::naming::{id_of, identity};
use super::record::{Record, key};
use super::table::{self, Row};
use super::versioned::unite;
use super::{pins, project_erasure};
use crate::error::StoreError;
use crate::ids::MemoryId;
use crate::layout::Layout;
use crate::memory::{Memory, MemoryError, Writer};
use crate::project::Project;

/// A memory's record, with its place here.
struct Held {
    record: MemoryRecord,
    project: Option<Project>,
    folded_into: Option<MemoryId>,
}

impl Held {
    fn get(db: &Connection, id: &MemoryId) -> Result<Option<Self>, StoreError> {
        Ok(Row::get(db, &key("memory", id))?.and_then(Self::of))
    }

    fn folded_into(db: &Connection, id: &MemoryId) -> Result<Vec<Self>, StoreError> {
        Ok(Row::such_that(db, "folded_into = ?", [id])?.into_iter().filter_map(Self::of).collect())
    }

    fn of(row: Row) -> Option<Self> {
        let Record::Memory(record) = row.record else { return None };
        let project =
            if row.project.is_empty() { None } else { Some(Project::named(row.project.to_string())) };
        Some(Self { record: *record, project, folded_into: row.folded_into })
    }

    fn save(&self, db: &Connection) -> Result<(), StoreError> {
        let row = Row::of(Record::Memory(self.record.clone().into()), id_of(self.project.as_ref()));
        Row { folded_into: self.folded_into.clone(), ..row }.save(db)
    }
}

/// Brings a memory's record up to date with its row, if that has changed.
pub(super) fn record_change(writer: &mut Writer, layout: &Layout, id: &MemoryId) -> Result<(), MemoryError> {
    let db = writer.db;
    if !table::take_change(db, "memory", id)? || writer.was_erased(id)? {
        return Ok(());
    }
    let (memory, mut held) = match (writer.find(id)?, Held::get(db, id)?) {
        (Some(memory), _) if memory.mirrored => return Ok(()),
        (Some(memory), Some(held)) => (memory, held),
        (Some(memory), None) => {
            let (project, after) = (memory.project.clone(), project_erasure::known(db)?);
            let record = MemoryRecord::new(memory, identity(db, layout, project.as_ref())?, after);
            return Ok(Held { record, project, folded_into: None }.save(db)?);
        }
        // A merge of two projects has found its text in both.
        (None, Some(mut held)) if held.folded_into.is_none() => {
            held.record.forgotten.set(&Some(writer.now()));
            return place(writer, layout, held);
        }
        (None, _) => return Ok(()),
    };
    let text_before = held.record.content.1.clone();
    held.record.follow(&memory);
    unite(&mut held.record.after, &project_erasure::known(db)?);
    let has_moved = held.project != memory.project;
    if has_moved {
        held.record.project.set(&identity(db, layout, memory.project.as_ref())?);
    }
    // A record has each revision once.
    let in_step = held.record.memory(memory.project.clone());
    if in_step.history != memory.history {
        put(writer, &in_step)?;
    }
    Held { project: memory.project.clone(), folded_into: None, ..held }.save(db)?;

    // To the user they were one memory, so the others do not turn up in its place.
    if has_moved || memory.content != text_before || memory.forgotten_at.is_some() {
        for mut folded in Held::folded_into(db, id)? {
            folded.record.forgotten.set(&Some(writer.now()));
            place(writer, layout, folded)?;
        }
    }
    Ok(())
}

/// Merges a record that has arrived, and has been prepared. `project` is the one that it names. Returns whether
/// it brought anything new.
pub(super) fn take_in(
    writer: &mut Writer,
    layout: &Layout,
    record: MemoryRecord,
    project: Option<Project>,
) -> Result<bool, MemoryError> {
    if writer.was_erased(&record.id)? {
        return Ok(false);
    }
    record_change(writer, layout, &record.id)?;
    let (held, before) = match Held::get(writer.db, &record.id)? {
        None => (Held { record, project, folded_into: None }, None),
        Some(mut held) => {
            let before = held.record.clone();
            held.record.merge(&record);
            if held.record == before {
                return Ok(false);
            }
            if held.record.project != before.project {
                held.project = project;
            }
            (held, Some(before))
        }
    };
    let instruction = |record: &MemoryRecord| {
        let stands = record.pinned.1 && record.forgotten.1.is_none();
        (stands, record.content.1.clone(), record.project.1.clone())
    };
    let is_new_pin =
        instruction(&held.record).0 && before.as_ref().map(instruction) != Some(instruction(&held.record));
    let id = held.record.id.clone();
    place(writer, layout, held)?;
    if is_new_pin {
        let standing_for_it = Held::get(writer.db, &id)?.and_then(|held| held.folded_into);
        pins::note_arrival(writer.db, &standing_for_it.unwrap_or(id))?;
    }
    Ok(true)
}

/// The ids of the records that are folded into this memory.
pub(super) fn folded_ids(db: &Connection, id: &MemoryId) -> Result<Vec<MemoryId>, StoreError> {
    Ok(Held::folded_into(db, id)?.into_iter().map(|held| held.record.id).collect())
}

/// Gives their own rows to the records that were folded into a memory which another machine has erased. That
/// machine has named all that it knew of, so these may have been stored since.
pub(super) fn unfold(writer: &mut Writer, layout: &Layout, id: &MemoryId) -> Result<(), MemoryError> {
    for folded in Held::folded_into(writer.db, id)? {
        if !writer.was_erased(&folded.record.id)? {
            place(writer, layout, folded)?;
        }
    }
    Ok(())
}

/// Saves a record, and gives it its row unless a lesser id has its text.
fn place(writer: &mut Writer, layout: &Layout, mut held: Held) -> Result<(), MemoryError> {
    let (db, id) = (writer.db, held.record.id.clone());
    let mut memory = held.record.memory(held.project.clone());
    let mut to_place_again = Held::folded_into(db, &id)?;
    held.folded_into = None;

    if let Some(twin) = writer.twin_of(&memory)? {
        record_change(writer, layout, &twin)?;
        if let Some(mut twin) = Held::get(db, &twin)? {
            if twin.record.id < id {
                std::mem::swap(&mut held, &mut twin);
            } else {
                to_place_again.extend(Held::folded_into(db, &twin.record.id)?);
            }
            held.record.absorb(&twin.record);
            memory = held.record.memory(held.project.clone());
            writer.remove(&twin.record.id)?;
            table::take_change(db, "memory", &twin.record.id)?;
            Held { folded_into: Some(held.record.id.clone()), ..twin }.save(db)?;
        }
    }
    held.project = put(writer, &memory)?;
    held.save(db)?;

    for folded in to_place_again {
        let as_memory = folded.record.memory(folded.project.clone());
        match writer.twin_of(&as_memory)? {
            Some(twin) if twin < folded.record.id => Held { folded_into: Some(twin), ..folded }.save(db)?,
            _ => place(writer, layout, folded)?,
        }
    }
    Ok(())
}

/// Gives the project as the store now knows it.
fn put(writer: &mut Writer, memory: &Memory) -> Result<Option<Project>, MemoryError> {
    let project = writer.put(memory)?;
    table::take_change(writer.db, "memory", &memory.id)?;
    Ok(if project.is_empty() { None } else { Some(Project::named(project.to_string())) })
}
