//! Taking in what is new in a conversation. Handing the same entries over again adds nothing.
//!
//! A harness may report a turn's last reply before it has written that to its file. Such an early reply is
//! stored at once, as provisional, and gives way when the file has it.

use std::io;

use signet_harness::{Entry, EntryKind, Relation, Speaker, Transcript};

use super::log::{self, Log};
use super::off_record::{Consent, Screen};
use super::progress::Progress;
use super::record::{Session, Turn, TurnKind};
use super::tail::{Cursor, Tail};
use crate::caller::Caller;
use crate::database::Database;
use crate::error::StoreError;
use crate::ids::SessionId;
use crate::secrets::Redactor;
use crate::sql;
use crate::sql::fingerprint;
use crate::store::Store;

/// One session of a harness.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub harness: &'a str,
    /// The harness's id for the session.
    pub key: &'a str,
    /// Reads one line of its transcript file.
    pub parse: &'a dyn Fn(&str) -> Vec<Entry>,
}

/// Makes sure that what is new in the transcript is never captured. It works whatever state the store is in.
pub fn skip(store: &Store, source: Source, transcript: &Transcript) -> Result<(), StoreError> {
    let progress =
        store.read(|db| Progress::of(db, &SessionId::of(source.harness, source.key))).unwrap_or_default();
    let mut screen = Screen::open(&store.layout, source.harness, source.key)?;
    Ok(screen.sort(transcript, source.parse, &progress.read, Consent::Refused)?)
}

/// A new session gets the caller's project and agent.
pub fn capture(
    store: &Store,
    caller: &Caller,
    source: Source,
    transcript: Transcript,
) -> Result<(), StoreError> {
    let (database, id) = (store.open()?, SessionId::of(source.harness, source.key));
    if database.was_erased(&id)? {
        return Ok(());
    }
    let captured = Progress::of(&database.db, &id)?.read;
    let mut screen = Screen::open(&store.layout, source.harness, source.key)?;
    screen.sort(&transcript, source.parse, &captured, Consent::Given)?;

    let session = Session::new(id, source.harness.into(), source.key.into(), store.clock.now());
    let session = Session { project: Some(caller.project.clone()), agent: caller.agent.clone(), ..session };
    let mut capture = Capture { store, session, screen, redactor: Redactor::for_storage(&store.layout) };
    match transcript {
        Transcript::Entries(entries) => capture.save(Batch { entries, ..Batch::default() }),
        Transcript::File { path, extra } => {
            // Each batch is saved once the next has been read, so that the last can take `extra` along and an
            // ordinary turn is one transaction.
            let mut last = Batch::default();
            if let Some(mut tail) = Tail::open(&path, &captured)? {
                while let Some(next) = Batch::read(&mut tail, source.parse)? {
                    capture.save(std::mem::replace(&mut last, next))?;
                }
            }
            capture.save(Batch { early: extra, ..last })
        }
    }
}

/// What one transaction stores.
#[derive(Default)]
struct Batch {
    entries: Vec<Entry>,
    /// What the hook's payload knows ahead of the file.
    early: Vec<Entry>,
    /// Where in the file the entries end.
    end: Option<Cursor>,
}

impl Batch {
    fn read(tail: &mut Tail, parse: &dyn Fn(&str) -> Vec<Entry>) -> io::Result<Option<Self>> {
        let mut entries = Vec::new();
        let end = tail.batch(|line| entries.extend(parse(line)))?;
        Ok(end.map(|end| Self { entries, early: Vec::new(), end: Some(end) }))
    }

    fn parents(&self) -> impl Iterator<Item = (&str, Relation)> {
        self.entries.iter().chain(&self.early).filter_map(|entry| match &entry.kind {
            EntryKind::Parent { session, relation } => Some((session.as_str(), *relation)),
            EntryKind::Message { .. } | EntryKind::Compaction { .. } => None,
        })
    }
}

struct Capture<'a> {
    store: &'a Store,
    /// As it would be if it were new.
    session: Session,
    screen: Screen<'a>,
    redactor: Redactor,
}

impl Capture<'_> {
    fn save(&mut self, mut batch: Batch) -> Result<(), StoreError> {
        self.screen.filter(&mut batch.entries)?;
        if self.screen.ends_off() {
            batch.early.retain(|entry| matches!(entry.kind, EntryKind::Parent { .. }));
        }
        if batch.entries.is_empty() && batch.early.is_empty() && batch.end.is_none() {
            return Ok(());
        }
        let database = self.store.open()?;
        database.write(|db| {
            if self.is_erased(database, &batch)? {
                return sql::run(db, "INSERT OR IGNORE INTO erased (id) VALUES (?)", [&self.session.id])
                    .map(drop);
            }
            let mut log = Log::open(db, &self.session)?;
            for (parent, relation) in batch.parents() {
                log.link(&SessionId::of(&self.session.harness, parent), relation.name())?;
            }
            let (new, early) = (self.new_turns(&log, batch.entries)?, self.new_turns(&log, batch.early)?);
            self.set_dates(&mut log.session, new.first());
            append(&mut log, new, early)?;
            if let Some(end) = batch.end {
                log.progress.read = end;
            }
            log.close(self.store)
        })
    }

    /// It may have been erased since the last batch. A subagent repeats its task, so it shares its parent's fate.
    fn is_erased(&self, database: &Database, batch: &Batch) -> Result<bool, StoreError> {
        let served = batch.parents().find(|(_, relation)| *relation == Relation::Subagent);
        let serves_erased = match served {
            Some((parent, _)) => database.was_erased(&SessionId::of(&self.session.harness, parent))?,
            None => false,
        };
        Ok(serves_erased || database.was_erased(&self.session.id)?)
    }

    /// A session starts with its first turn, and drops a last date that a wrong clock gave it.
    fn set_dates(&self, session: &mut Session, first_new: Option<&Turn>) {
        if session.ended > self.store.clock.latest_plausible() {
            session.ended = self.store.clock.now();
        }
        if let Some(first) = first_new
            && session.asked.is_empty()
            && session.outcome.is_empty()
        {
            (session.started, session.ended) = (first.at, first.at);
        }
    }

    /// The entries that have not been captured before, as turns that are yet to be numbered.
    fn new_turns(&self, log: &Log, entries: Vec<Entry>) -> Result<Vec<Turn>, StoreError> {
        let clock = &self.store.clock;
        let mut turns = Vec::new();
        for Entry { key, at, kind } in entries {
            let (kind, said) = match kind {
                EntryKind::Message { speaker: Speaker::User, text } => (TurnKind::User, text),
                EntryKind::Message { speaker: Speaker::Assistant, text } => (TurnKind::Assistant, text),
                EntryKind::Compaction { summary } => (TurnKind::Compaction, summary.unwrap_or_default()),
                EntryKind::Parent { .. } => continue,
            };
            if let Some(key) = key
                && !mark_captured(log, &key)?
            {
                continue;
            }
            let at = match at {
                Some(at) if at <= clock.latest_plausible() => at,
                _ => clock.now(),
            };
            let text = log::cleaned(&self.redactor, &said);
            // A compaction with no summary still ends a stretch.
            if kind == TurnKind::Compaction || !text.is_empty() {
                turns.push(Turn { number: 0, kind, at, text });
            }
        }
        Ok(turns)
    }
}

/// Returns false if the entry with this key had been captured in this project already.
fn mark_captured(log: &Log, key: &str) -> Result<bool, StoreError> {
    let Session { doc, harness, .. } = &log.session;
    let shelf = log.progress.first_shelf.unwrap_or(doc.shelf().number());
    let mark = fingerprint([shelf.to_string().as_str(), harness, key]);
    Ok(sql::run(log.db, "INSERT OR IGNORE INTO captured (fingerprint) VALUES (?)", [mark])? > 0)
}

fn append(log: &mut Log, new: Vec<Turn>, early: Vec<Turn>) -> Result<(), StoreError> {
    // A provisional reply that comes again makes way, so that the turns stand in the file's order.
    if log.progress.last_is_provisional
        && !new.is_empty()
        && let Some(provisional) = log.last()?
        && new.iter().chain(&early).any(|turn| is_same_reply(turn, &provisional))
    {
        log.remove(&[provisional])?;
    }
    for turn in new {
        log.push(turn.kind, turn.at, turn.text)?;
    }
    for turn in early {
        if !log.last()?.is_some_and(|last| is_same_reply(&last, &turn)) {
            log.push(turn.kind, turn.at, turn.text)?;
            log.progress.last_is_provisional = true;
        }
    }
    Ok(())
}

/// A payload's last reply joins the blocks of text that the file has one to a line, or has only the last.
fn is_same_reply(a: &Turn, b: &Turn) -> bool {
    a.kind == b.kind && (a.text.ends_with(&b.text) || b.text.ends_with(&a.text))
}
