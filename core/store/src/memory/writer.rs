//! One transaction's changes to memories, with the index and the graph kept in step.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use signet_harness::{files, text};

use super::{Memory, MemoryError, Revision, read};
use crate::error::StoreError;
use crate::ids::{DocId, MemoryId, ShelfId};
use crate::index::{self, Corpus, Document};
use crate::project::Project;
use crate::removals::Removal;
use crate::secrets::Redactor;
use crate::shelf::{self, View};
use crate::sql::{self, Json, Time};
use crate::{assertions, live};

/// Documents that wait for the index, at most.
const INDEX_BATCH: usize = 10_000;
const LONGEST_REASON: usize = 1_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stored {
    /// Of the earlier memory, if this one is not new.
    pub id: MemoryId,
    /// False if its id, or in its project its text, was there already.
    pub is_new: bool,
}

/// Who changes a memory. Only the user may touch a pinned one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Author {
    User,
    Agent,
}

/// Call [`Writer::index`] before the transaction ends.
pub(crate) struct Writer<'a> {
    pub db: &'a Connection,
    pub(super) redactor: &'a Redactor,
    pub(super) now: Timestamp,
    unindexed: Vec<Document>,
    pub(super) touched_global: bool,
    pub(super) removals: Vec<Removal>,
}

impl<'a> Writer<'a> {
    pub fn new(db: &'a Connection, redactor: &'a Redactor, now: Timestamp) -> Self {
        Self { db, redactor, now, unindexed: Vec::new(), touched_global: false, removals: Vec::new() }
    }

    /// Stores a memory, unless its id is taken or its shelf has its text.
    pub fn insert(&mut self, mut memory: Memory) -> Result<Stored, MemoryError> {
        memory.prepare(self.redactor, self.now).map_err(MemoryError::Invalid)?;
        if self.is_taken(&memory.id)? {
            return Ok(Stored { id: memory.id, is_new: false });
        }
        let shelf = self.shelf_for(&memory)?;
        if let Some(id) = self.duplicate(shelf, &memory)? {
            if memory.pinned || !read::find(self.db, &View::everything(), &id)?.1.pinned {
                assertions::insert(self.db, shelf, Some(&id), &memory.assertions)?;
            }
            return Ok(Stored { id, is_new: false });
        }
        let mut seed = format!("{} {}", self.now, memory.content);
        while memory.id.is_empty() || self.is_taken(&memory.id)? {
            seed = files::sha256(seed.as_bytes());
            memory.id = seed[..10].into();
        }
        self.save(shelf::next_doc(self.db, "memories", shelf.docs(), 1)?, &memory)?;
        if self.unindexed.len() >= INDEX_BATCH {
            self.index()?;
        }
        Ok(Stored { id: memory.id, is_new: true })
    }

    pub fn index(&mut self) -> Result<(), StoreError> {
        index::add(self.db, Corpus::Memories, std::mem::take(&mut self.unindexed))
    }

    /// A number on the shelf where the memory belongs.
    fn unused_doc(&self, memory: &Memory) -> Result<DocId, StoreError> {
        shelf::next_doc(self.db, "memories", self.shelf_for(memory)?.docs(), 1)
    }

    pub(super) fn shelf_for(&self, memory: &Memory) -> Result<ShelfId, StoreError> {
        shelf::find(self.db, memory.project.as_ref(), memory.owner().as_deref())
    }

    /// An erased memory keeps its id, so that no old export brings it back.
    fn is_taken(&self, id: &MemoryId) -> Result<bool, StoreError> {
        let sql = "SELECT 1 FROM memories WHERE id = ?1 UNION ALL SELECT 1 FROM erased WHERE id = ?1";
        Ok(sql::row(self.db, sql, [id], |_| Ok(()))?.is_some())
    }

    /// The live memory that a live `memory` would repeat.
    pub(super) fn duplicate(&self, shelf: ShelfId, memory: &Memory) -> Result<Option<MemoryId>, StoreError> {
        if memory.forgotten_at.is_some() {
            return Ok(None);
        }
        let sql =
            "SELECT id FROM memories WHERE shelf = ? AND fingerprint = ? AND forgotten IS NULL AND id != ?";
        sql::row(self.db, sql, params![shelf, memory.fingerprint(), memory.id], |row| row.get(0))
    }

    pub(super) fn save(&mut self, doc: DocId, memory: &Memory) -> Result<(), StoreError> {
        let Memory { id, pinned, importance, kind, tags, agent, who, session, content, history, .. } = memory;
        let shelf = doc.shelf();
        sql::run(
            self.db,
            "INSERT INTO memories (doc, id, shelf, fingerprint, standing, pinned, importance, type, tags, agent, who,
             session, created, updated, forgotten, content, history) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                doc,
                id,
                shelf,
                memory.fingerprint(),
                memory.rank(),
                pinned,
                importance,
                kind,
                tags.join(","),
                agent,
                who,
                session,
                Time(memory.created_at),
                Time(memory.updated_at),
                memory.forgotten_at.map(Time),
                content,
                Json(history),
            ],
        )?;
        assertions::insert(self.db, shelf, Some(id), &memory.assertions)?;
        if memory.forgotten_at.is_none() {
            self.unindexed.push((doc, memory.searchable_text()));
        }
        self.touched_global |= memory.project.is_none();
        Ok(())
    }

    pub(super) fn delete(&mut self, doc: DocId, memory: &Memory) -> Result<(), StoreError> {
        self.index()?;
        if memory.forgotten_at.is_none() {
            index::remove(self.db, Corpus::Memories, vec![(doc, memory.searchable_text())])?;
        }
        sql::run(self.db, "DELETE FROM memories WHERE doc = ?", [doc])?;
        self.touched_global |= memory.project.is_none();
        assertions::withdraw(self.db, &memory.id)
    }

    /// Applies `change`, and keeps what was there before in the history.
    pub(super) fn revise(
        &mut self,
        (doc, old): (DocId, Memory),
        author: Author,
        reason: &str,
        change: impl FnOnce(&mut Memory),
    ) -> Result<Memory, MemoryError> {
        let mut new = old.clone();
        change(&mut new);
        if author == Author::Agent && (old.pinned || new.pinned) {
            return Err(MemoryError::Pinned(old.id));
        }
        if new == old {
            return Ok(old);
        }
        if old.mirrored && new.forgotten_at == old.forgotten_at {
            return Err(MemoryError::Mirrored { id: old.id, harness: old.who });
        }
        let Memory { content, kind, tags, importance, .. } = old.clone();
        let reason = text::one_line(&self.redactor.text(reason), LONGEST_REASON);
        new.history.push(Revision { until: self.now, reason, content, kind, tags, importance });
        new.updated_at = self.now;
        new.prepare(self.redactor, self.now).map_err(MemoryError::Invalid)?;
        let new_doc = if new.project == old.project { doc } else { self.unused_doc(&new)? };
        if let Some(duplicate) = self.duplicate(new_doc.shelf(), &new)? {
            return Err(MemoryError::Duplicate(duplicate));
        }
        self.delete(doc, &old)?;
        self.save(new_doc, &new)?;
        self.note_removal(&old, &new);
        Ok(new)
    }

    pub(super) fn note_removal(&mut self, old: &Memory, new: &Memory) {
        let id = old.id.clone();
        match (old.forgotten_at, new.forgotten_at) {
            (None, Some(at)) => self.removals.push(Removal::Forgotten { id, at }),
            (Some(_), None) => self.removals.push(Removal::Restored { id }),
            _ => {}
        }
    }

    /// Forgets the memory, if it is here and live.
    pub fn forget_as_of(&mut self, id: &MemoryId, at: Timestamp) -> Result<bool, MemoryError> {
        match read::find(self.db, &View::everything(), id) {
            Ok(found) if found.1.forgotten_at.is_none() => {
                self.revise(found, Author::User, "forgotten", |memory| memory.forgotten_at = Some(at))?;
                Ok(true)
            }
            Ok(_) | Err(MemoryError::NotFound(_)) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Moves memories to `project` as they are. One whose text is there already is folded into that memory, with
    /// its pin, its tags, its history and what it asserted.
    pub fn move_all(&mut self, ids: &[MemoryId], project: &Project) -> Result<(), MemoryError> {
        let mut moving = Vec::new();
        for id in ids {
            let (doc, memory) = read::find(self.db, &View::everything(), id)?;
            self.delete(doc, &memory)?;
            moving.push(Memory { project: Some(project.clone()), ..memory });
        }
        for memory in moving {
            let doc = self.unused_doc(&memory)?;
            let Some(id) = self.duplicate(doc.shelf(), &memory)? else {
                self.save(doc, &memory)?;
                continue;
            };
            let (doc, mut kept) = read::find(self.db, &View::everything(), &id)?;
            self.delete(doc, &kept)?;
            kept.absorb(&memory);
            kept.assertions.extend(memory.assertions);
            kept.history.extend(memory.history);
            kept.history.sort_by_key(|revision| revision.until);
            self.save(doc, &kept)?;
        }
        Ok(())
    }

    /// Erases a memory's rows, and gives the memory. Frozen briefings may still hold it.
    pub fn erase_rows(&mut self, view: &View, id: &MemoryId) -> Result<Memory, MemoryError> {
        let (doc, memory) = read::find(self.db, view, id)?;
        self.delete(doc, &memory)?;
        sql::run(self.db, "INSERT OR IGNORE INTO erased (id) VALUES (?)", [&memory.id])?;
        self.removals.push(Removal::Erased { id: memory.id.to_string() });
        Ok(memory)
    }

    /// Erases a memory with its history, and gives every text that it has had.
    pub fn erase(&mut self, view: &View, id: &MemoryId) -> Result<Vec<String>, MemoryError> {
        let memory = self.erase_rows(view, id)?;
        let past = memory.history.into_iter().map(|revision| revision.content);
        let contents: Vec<_> = past.chain([memory.content]).collect();
        for content in &contents {
            // Briefings escape `<` and `[`, so only what comes before them is sure to be found.
            let line = text::one_line(content, 80);
            live::drop_briefings_holding(self.db, line.split(['<', '[', '…']).next().unwrap_or_default())?;
        }
        Ok(contents)
    }

    /// Indexes every memory of a store whose index is empty, and drops those that cannot be read.
    pub fn index_all(&mut self) -> Result<(), StoreError> {
        let mut unreadable = Vec::new();
        let mut statement = self.db.prepare(read::SELECT)?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            match read::with_doc(row) {
                Ok((doc, memory)) if memory.forgotten_at.is_none() => {
                    self.unindexed.push((doc, memory.searchable_text()))
                }
                Ok(_) => {}
                Err(_) => unreadable.push(row.get::<_, DocId>(0)?),
            }
        }
        for doc in unreadable {
            sql::run(self.db, "DELETE FROM memories WHERE doc = ?", [doc])?;
        }
        self.index()
    }
}
