//! Writing a memory just as another machine has it, with no revision of its own.

use jiff::Timestamp;

use super::writer::Writer;
use super::{Memory, MemoryError, read};
use crate::error::StoreError;
use crate::ids::{DocId, MemoryId, ProjectId};
use crate::removals::Removal;
use crate::secrets::Redactor;
use crate::shelf::{self, View};
use crate::sql;

impl<'a> Writer<'a> {
    pub fn redactor(&self) -> &'a Redactor {
        self.redactor
    }

    pub fn now(&self) -> Timestamp {
        self.now
    }

    pub fn was_erased(&self, id: &str) -> Result<bool, StoreError> {
        Ok(sql::row(self.db, "SELECT 1 FROM erased WHERE id = ?", [id], |_| Ok(()))?.is_some())
    }

    /// For the log of removals.
    pub fn note_erased(&mut self, id: &str) {
        self.removals.push(Removal::Erased { id: id.into() });
    }

    pub fn find(&self, id: &MemoryId) -> Result<Option<Memory>, MemoryError> {
        Ok(self.row_of(id)?.map(|(_, memory)| memory))
    }

    /// The other live memory that a live `memory` would repeat.
    pub fn twin_of(&self, memory: &Memory) -> Result<Option<MemoryId>, StoreError> {
        self.duplicate(self.shelf_for(memory)?, memory)
    }

    /// Stores a prepared memory in place of the one with its id, and gives its project.
    pub fn put(&mut self, memory: &Memory) -> Result<ProjectId, MemoryError> {
        let (shelf, old) = (self.shelf_for(memory)?, self.row_of(&memory.id)?);
        if let Some((doc, old)) = &old {
            self.delete(*doc, old)?;
            self.note_removal(old, memory);
        }
        let doc = match old {
            Some((doc, _)) if doc.shelf() == shelf => doc,
            _ => shelf::next_doc(self.db, "memories", shelf.docs(), 1)?,
        };
        self.save(doc, memory)?;
        Ok(shelf::project_of(self.db, shelf)?)
    }

    /// Takes a row away, and leaves its id free.
    pub fn remove(&mut self, id: &MemoryId) -> Result<(), MemoryError> {
        Ok(self.row_of(id)?.map_or(Ok(()), |(doc, memory)| self.delete(doc, &memory))?)
    }

    fn row_of(&self, id: &MemoryId) -> Result<Option<(DocId, Memory)>, MemoryError> {
        if sql::row(self.db, "SELECT 1 FROM memories WHERE id = ?", [id], |_| Ok(()))?.is_none() {
            return Ok(None);
        }
        read::find(self.db, &View::everything(), id).map(Some)
    }
}
