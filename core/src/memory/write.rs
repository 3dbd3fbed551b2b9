//! Storing, changing and erasing memories.

use jiff::Timestamp;
use rusqlite::{Connection, params};

use super::{Memory, MemoryError, Revision, digest, read};
use crate::hook::live;
use crate::recall::index::{self, Corpus, Document};
use crate::secrets::Redactor;
use crate::store::{self, Json, StoreError, Time, View, shelf};
use crate::{Signet, files, graph, text};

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

/// What is `None` stays.
#[derive(Debug, Clone, Default)]
pub struct Change {
    pub content: Option<String>,
    pub kind: Option<String>,
    pub tags: Option<Vec<String>>,
    pub importance: Option<f64>,
    pub pinned: Option<bool>,
    pub reason: String,
}

/// One transaction's changes to memories, with all that derives from them.
pub(super) struct Writer<'a> {
    pub db: &'a Connection,
    redactor: &'a Redactor,
    now: Timestamp,
    unindexed: Vec<Document>,
    touched_global: bool,
}

pub(super) fn writing<T>(
    signet: &Signet,
    work: impl FnOnce(&mut Writer) -> Result<T, MemoryError>,
) -> Result<T, MemoryError> {
    let (redactor, now) = (Redactor::for_storage(signet), signet.host.now.timestamp());
    signet.store()?.write(|db| {
        let mut writer =
            Writer { db, redactor: &redactor, now, unindexed: Vec::new(), touched_global: false };
        let result = work(&mut writer)?;
        writer.index()?;
        if writer.touched_global {
            digest::refresh(signet, db)?;
        }
        Ok(result)
    })
}

impl Writer<'_> {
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

    fn is_taken(&self, id: &str) -> Result<bool, StoreError> {
        Ok(store::row(self.db, "SELECT 1 FROM memories WHERE id = ?", [id], |_| Ok(()))?.is_some())
    }

    /// The live memory that a live `memory` would repeat.
    fn twin(&self, shelf: i64, memory: &Memory) -> Result<Option<String>, StoreError> {
        let sql = "SELECT id FROM memories WHERE shelf = ? AND fingerprint = ? AND forgotten IS NULL";
        let twin = store::row(self.db, sql, [shelf, memory.fingerprint()], |row| row.get(0))?;
        Ok(twin.filter(|id| memory.forgotten_at.is_none() && *id != memory.id))
    }

    fn save(&mut self, doc: i64, memory: &Memory) -> Result<(), StoreError> {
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

    fn delete(&mut self, doc: i64, memory: &Memory) -> Result<(), StoreError> {
        self.index()?;
        if memory.forgotten_at.is_none() {
            index::remove(self.db, Corpus::Memories, vec![(doc, memory.searchable_text())])?;
        }
        store::run(self.db, "DELETE FROM memories WHERE doc = ?", [doc])?;
        self.touched_global |= memory.project.is_none();
        graph::withdraw(self.db, &memory.id)
    }

    /// Applies `change`, and keeps what was there before in the history.
    fn revise(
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
        Ok(new)
    }
}

/// Stores one memory. Saying it again keeps the earlier one, which takes on a new pin and new tags.
pub fn remember(signet: &Signet, author: Author, memory: Memory) -> Result<(Memory, Stored), MemoryError> {
    writing(signet, |writer| {
        let (pinned, tags) = (memory.pinned, memory.tags.clone());
        let stored = writer.insert(memory)?;
        let found = read::find(writer.db, &View::everything(), &stored.id)?;
        if found.1.pinned && author == Author::Agent {
            return Ok((found.1, stored));
        }
        let news: Vec<_> =
            tags.into_iter().filter(|tag| !stored.is_new && !found.1.tags.contains(tag)).collect();
        let kept = writer.revise(found, author, "stored again", |kept| {
            kept.pinned |= pinned;
            kept.tags.extend(news);
        })?;
        Ok((kept, stored))
    })
}

/// Stores memories as they are given, in one transaction. One that is not fit gets its reason.
pub fn insert_all(
    signet: &Signet,
    memories: Vec<Memory>,
) -> Result<Vec<Result<Stored, String>>, MemoryError> {
    writing(signet, |writer| {
        let outcome = |memory| match writer.insert(memory) {
            Err(MemoryError::Invalid(reason)) => Ok(Err(reason)),
            other => other.map(Ok),
        };
        memories.into_iter().map(outcome).collect()
    })
}

pub fn edit(
    signet: &Signet,
    view: &View,
    author: Author,
    id: &str,
    change: Change,
) -> Result<Memory, MemoryError> {
    let Change { content, kind, tags, importance, pinned, reason } = change;
    writing(signet, |writer| {
        let found = read::find(writer.db, view, id)?;
        if found.1.forgotten_at.is_some() {
            return Err(MemoryError::Forgotten(id.into()));
        }
        writer.revise(found, author, &reason, |memory| {
            memory.content = content.unwrap_or(memory.content.clone());
            memory.kind = kind.unwrap_or(memory.kind.clone());
            memory.tags = tags.unwrap_or(memory.tags.clone());
            memory.importance = importance.unwrap_or(memory.importance);
            memory.pinned = pinned.unwrap_or(memory.pinned);
        })
    })
}

/// Takes a memory and what it asserted out of all recall, until it is restored.
pub fn forget(
    signet: &Signet,
    view: &View,
    author: Author,
    id: &str,
    reason: &str,
) -> Result<Memory, MemoryError> {
    writing(signet, |writer| {
        let (found, now) = (read::find(writer.db, view, id)?, writer.now);
        writer.revise(found, author, reason, |memory| memory.forgotten_at = memory.forgotten_at.or(Some(now)))
    })
}

pub fn restore(signet: &Signet, view: &View, id: &str) -> Result<Memory, MemoryError> {
    writing(signet, |writer| {
        let found = read::find(writer.db, view, id)?;
        writer.revise(found, Author::User, "restored", |memory| memory.forgotten_at = None)
    })
}

/// Erases a memory with its history, down to the bytes in the store's files.
pub fn purge(signet: &Signet, view: &View, id: &str) -> Result<(), MemoryError> {
    let contents = writing(signet, |writer| {
        let (doc, memory) = read::find(writer.db, view, id)?;
        writer.delete(doc, &memory)?;
        store::run(writer.db, "INSERT OR IGNORE INTO erased VALUES (?)", [&memory.id])?;
        let past = memory.history.into_iter().map(|revision| revision.content);
        let contents: Vec<_> = past.chain([memory.content]).collect();
        for content in &contents {
            live::thaw_holding(writer.db, &text::quote(text::one_line(content, 80).trim_end_matches('…')))?;
        }
        Ok(contents)
    })?;
    digest::revise_edited(signet, |file| digest::without_items(file, &contents))?;
    Ok(signet.store()?.shred_log()?)
}

/// Redacts anew the memories that hold `secret`, which has just been put in the vault.
pub(crate) fn scrub(signet: &Signet, secret: &str) -> Result<(), MemoryError> {
    writing(signet, |writer| {
        let sql = "SELECT id FROM memories WHERE instr(content || tags, ?1) OR instr(history, ?2)
                   UNION SELECT memory FROM assertions WHERE memory IS NOT NULL AND instr(assertion, ?2)";
        let quoted = serde_json::Value::from(secret).to_string();
        for id in store::rows(writer.db, sql, [secret, &quoted[1..quoted.len() - 1]], |row| {
            row.get::<_, String>(0)
        })? {
            let (doc, mut memory) = read::find(writer.db, &View::everything(), &id)?;
            writer.delete(doc, &memory)?;
            memory.prepare(writer.redactor, writer.now).map_err(MemoryError::Invalid)?;
            if writer.twin(shelf::of_doc(doc), &memory)?.is_some() {
                memory.forgotten_at = Some(writer.now);
            }
            writer.save(doc, &memory)?;
        }
        digest::revise_edited(signet, |file| writer.redactor.text(file))?;
        Ok(live::thaw_holding(writer.db, secret)?)
    })
}
