//! One transaction's changes to memories, with the index and the graph kept in step.

use jiff::Timestamp;
use rusqlite::{Connection, params};

use super::{Memory, MemoryError, Revision, read};
use crate::hook::live;
use crate::recall::index::{self, Corpus, Document};
use crate::secrets::Redactor;
use crate::store::removals::Removal;
use crate::store::{self, Json, StoreError, Time, View, shelf};
use crate::{files, graph, text};

/// Documents that wait for the index, at most.
const INDEX_BATCH: usize = 10_000;
const LONGEST_REASON: usize = 1_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stored {
    /// Of the earlier memory, if this one is not new.
    pub id: String,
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
        let owner = memory.agent.as_deref().filter(|_| memory.private);
        let shelf = shelf::find(self.db, memory.project.as_deref(), owner)?;
        if let Some(id) = self.twin(shelf, &memory)? {
            if memory.pinned || !read::find(self.db, &View::everything(), &id)?.1.pinned {
                graph::insert(self.db, shelf, Some(&id), &memory.assertions)?;
            }
            return Ok(Stored { id, is_new: false });
        }
        let mut seed = format!("{} {}", self.now, memory.content);
        while memory.id.is_empty() || self.is_taken(&memory.id)? {
            seed = files::digest(seed.as_bytes());
            memory.id = seed[..10].into();
        }
        self.save(shelf::next_doc(self.db, "memories", shelf::docs(shelf), 1)?, &memory)?;
        if self.unindexed.len() >= INDEX_BATCH {
            self.index()?;
        }
        Ok(Stored { id: memory.id, is_new: true })
    }

    pub fn index(&mut self) -> Result<(), StoreError> {
        index::add(self.db, Corpus::Memories, std::mem::take(&mut self.unindexed))
    }

    /// An erased memory keeps its id, so that no old export brings it back.
    fn is_taken(&self, id: &str) -> Result<bool, StoreError> {
        let sql = "SELECT 1 FROM memories WHERE id = ?1 UNION ALL SELECT 1 FROM erased WHERE id = ?1";
        Ok(store::row(self.db, sql, [id], |_| Ok(()))?.is_some())
    }

    /// The live memory that a live `memory` would repeat.
    pub(super) fn twin(&self, shelf: i64, memory: &Memory) -> Result<Option<String>, StoreError> {
        let sql = "SELECT id FROM memories WHERE shelf = ? AND fingerprint = ? AND forgotten IS NULL";
        let twin = store::row(self.db, sql, [shelf, memory.fingerprint()], |row| row.get(0))?;
        Ok(twin.filter(|id| memory.forgotten_at.is_none() && *id != memory.id))
    }

    pub(super) fn save(&mut self, doc: i64, memory: &Memory) -> Result<(), StoreError> {
        let Memory { id, pinned, importance, kind, tags, agent, who, session, content, history, .. } = memory;
        let shelf = shelf::of_doc(doc);
        store::run(
            self.db,
            "INSERT INTO memories VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                doc,
                id,
                shelf,
                memory.fingerprint(),
                memory.standing(),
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
        graph::insert(self.db, shelf, Some(id), &memory.assertions)?;
        self.unindexed.extend(memory.forgotten_at.is_none().then(|| (doc, memory.searchable_text())));
        self.touched_global |= memory.project.is_none();
        Ok(())
    }

    pub(super) fn delete(&mut self, doc: i64, memory: &Memory) -> Result<(), StoreError> {
        self.index()?;
        if memory.forgotten_at.is_none() {
            index::remove(self.db, Corpus::Memories, vec![(doc, memory.searchable_text())])?;
        }
        store::run(self.db, "DELETE FROM memories WHERE doc = ?", [doc])?;
        self.touched_global |= memory.project.is_none();
        graph::withdraw(self.db, &memory.id)
    }

    /// Applies `change`, and keeps what was there before in the history.
    pub(super) fn revise(
        &mut self,
        (doc, old): (i64, Memory),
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
        let Memory { content, kind, tags, importance, .. } = old.clone();
        let reason = text::one_line(&self.redactor.text(reason), LONGEST_REASON);
        new.history.push(Revision { until: self.now, reason, content, kind, tags, importance });
        new.updated_at = self.now;
        new.prepare(self.redactor, self.now).map_err(MemoryError::Invalid)?;
        if let Some(twin) = self.twin(shelf::of_doc(doc), &new)? {
            return Err(MemoryError::Duplicate(twin));
        }
        self.delete(doc, &old)?;
        self.save(doc, &new)?;
        match (old.forgotten_at, new.forgotten_at) {
            (None, Some(at)) => self.removals.push(Removal::Forgotten { id: old.id, at }),
            (Some(_), None) => self.removals.push(Removal::Restored { id: old.id }),
            _ => {}
        }
        Ok(new)
    }

    /// Forgets the memory, if it is here and live.
    pub fn forget_as_of(&mut self, id: &str, at: Timestamp) -> Result<bool, MemoryError> {
        match read::find(self.db, &View::everything(), id) {
            Ok(found) if found.1.forgotten_at.is_none() => {
                self.revise(found, Author::User, "forgotten", |memory| memory.forgotten_at = Some(at))?;
                Ok(true)
            }
            Ok(_) | Err(MemoryError::NotFound(_)) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Erases a memory with its history, and gives every text that it has had.
    pub fn erase(&mut self, view: &View, id: &str) -> Result<Vec<String>, MemoryError> {
        let (doc, memory) = read::find(self.db, view, id)?;
        self.delete(doc, &memory)?;
        store::run(self.db, "INSERT OR IGNORE INTO erased (id) VALUES (?)", [&memory.id])?;
        self.removals.push(Removal::Erased { id: memory.id });
        let past = memory.history.into_iter().map(|revision| revision.content);
        let contents: Vec<_> = past.chain([memory.content]).collect();
        for content in &contents {
            // Briefings escape `<` and `[`, so only what comes before them is sure to be found.
            let line = text::one_line(content, 80);
            live::thaw_holding(self.db, line.split(['<', '[', '…']).next().unwrap_or_default())?;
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
                Err(_) => unreadable.push(row.get::<_, i64>(0)?),
            }
        }
        for doc in unreadable {
            store::run(self.db, "DELETE FROM memories WHERE doc = ?", [doc])?;
        }
        self.index()
    }
}
