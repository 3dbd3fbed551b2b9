//! Taking in what is new in a conversation. Handing the same entries over again adds nothing.

use std::io;
use std::path::Path;

use jiff::Timestamp;
use signet_harness::{Entry, EntryKind, Provenance, Relation, Role, Transcript};

use super::additions::{self, Addition, Copies, Marks};
use super::log::{self, Log};
use super::off_record::{Consent, Screen};
use super::progress::Progress;
use super::record::Session;
use super::tail::{Cursor, Tail};
use super::work::Recorder;
use super::{import, markdown, read, unread};
use crate::caller::Caller;
use crate::database::Database;
use crate::error::StoreError;
use crate::ids::SessionId;
use crate::secrets::Redactor;
use crate::store::Store;
use crate::{runs, sql};

/// For one transaction, which keeps other writers waiting.
const ENTRIES_AT_A_TIME: usize = 400;

/// One session of a harness.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub harness: &'a str,
    /// The harness's id for the session.
    pub key: &'a str,
    /// Reads one line of its transcript file.
    pub parse: &'a dyn Fn(&str) -> Vec<Entry>,
    /// Gives an edited file's path relative to the project; `None` if it is not to be kept.
    pub place: &'a dyn Fn(&str) -> Option<String>,
    pub occasion: Occasion,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    /// The session is running, or has just been.
    Live,
    /// The transcript is handed over from its start, and may be older than what was captured of it.
    Import,
}

/// Makes sure that what is new in the transcript is never captured. It works whatever state the store is in.
pub fn skip(store: &Store, source: Source, transcript: &Transcript) -> Result<(), StoreError> {
    let progress =
        store.read(|db| Progress::of(db, &SessionId::of(source.harness, source.key))).unwrap_or_default();
    let mut screen = Screen::open(&store.layout, source.harness, source.key)?;
    Ok(screen.sort(transcript, source.parse, &progress.read, Consent::Refused)?)
}

/// A new session gets the caller's project and agent. Gives the number of things said that were new.
pub fn capture(
    store: &Store,
    caller: &Caller,
    source: Source,
    transcript: Transcript,
) -> Result<usize, StoreError> {
    let (database, id) = (store.open()?, SessionId::of(source.harness, source.key));
    if database.was_erased(&id)? {
        return Ok(0);
    }
    let Progress { read: captured, provenance, .. } = Progress::of(&database.db, &id)?;
    let mut screen = Screen::open(&store.layout, source.harness, source.key)?;
    if source.occasion == Occasion::Import {
        screen.expect_copies();
    }
    screen.sort(&transcript, source.parse, &captured, Consent::Given)?;

    let mut capture = Capture::new(store, caller, source, screen)?;
    match transcript {
        Transcript::Entries(mut entries) => {
            while !entries.is_empty() {
                let rest = entries.split_off(entries.len().min(ENTRIES_AT_A_TIME));
                capture.save(Batch { entries: std::mem::replace(&mut entries, rest), ..Batch::default() })?;
            }
        }
        Transcript::File { path, extra } => {
            capture.provenance = provenance;
            capture.save_file(&path, &captured, extra)?;
        }
    }
    capture.put_in_order()?;
    Ok(capture.added)
}

/// For entries that were sorted when they were handed over. Prompts that were noted since say nothing of them.
pub(super) fn capture_screened(
    store: &Store,
    caller: &Caller,
    source: Source,
    entries: Vec<Entry>,
) -> Result<(), StoreError> {
    let screen = Screen::open(&store.layout, source.harness, source.key)?;
    Capture::new(store, caller, source, screen)?.save(Batch { entries, ..Batch::default() })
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
            _ => None,
        })
    }

    fn has(&self, kind: &EntryKind) -> bool {
        self.entries.iter().any(|entry| entry.kind == *kind)
    }
}

struct Capture<'a> {
    store: &'a Store,
    source: Source<'a>,
    /// As it would be if it were new.
    session: Session,
    screen: Screen<'a>,
    redactor: Redactor,
    /// Of the entries that come next.
    provenance: Provenance,
    copies: Copies,
    is_out_of_order: bool,
    added: usize,
}

impl<'a> Capture<'a> {
    fn new(
        store: &'a Store,
        caller: &Caller,
        source: Source<'a>,
        screen: Screen<'a>,
    ) -> Result<Self, StoreError> {
        let (database, id) = (store.open()?, SessionId::of(source.harness, source.key));
        let mut session = Session::new(id, source.harness.into(), source.key.into(), store.clock.now());
        (session.project, session.agent) = (Some(caller.project.clone()), caller.agent.clone());
        session.recap.folder = Some(caller.cwd.clone());
        session.recap.is_background =
            caller.role == Role::Worker || runs::is_background(&database.db, source.harness, source.key)?;
        let mut capture = Capture {
            store,
            source,
            session,
            screen,
            redactor: Redactor::for_storage(&store.layout),
            provenance: Provenance::Own,
            copies: Copies::default(),
            is_out_of_order: false,
            added: 0,
        };
        if source.occasion == Occasion::Import {
            capture.copies.of_old_signet = import::texts_from_old_signet(&database.db, &capture.session.id)?;
        }
        Ok(capture)
    }

    /// Each batch is saved once the next has been read, so that the last can take `extra` along and an ordinary
    /// turn is one transaction.
    fn save_file(&mut self, path: &Path, captured: &Cursor, extra: Vec<Entry>) -> Result<(), StoreError> {
        let mut last = Batch::default();
        let (mut has_speech, mut has_unread) = (!captured.is_at_start(), false);
        if let Some(mut tail) = Tail::open(path, captured)? {
            while let Some(mut next) = Batch::read(&mut tail, self.source.parse)? {
                has_speech |= next.entries.iter().any(|entry| entry.kind.is_speech());
                has_unread |= next.has(&EntryKind::Unread);
                // The file is left for a release that can read it.
                if has_unread && !has_speech {
                    next.end = None;
                }
                self.save(std::mem::replace(&mut last, next))?;
            }
        }
        self.save(Batch { early: extra, ..last })?;

        // An old file says nothing of the format that the harness writes today.
        let (layout, is_live) = (&self.store.layout, self.source.occasion == Occasion::Live);
        if is_live && has_unread && !has_speech {
            unread::note(layout, self.source.harness, path)?;
        } else if is_live && has_speech && captured.is_at_start() {
            unread::clear(layout, self.source.harness)?;
        }
        Ok(())
    }

    fn save(&mut self, mut batch: Batch) -> Result<(), StoreError> {
        self.leave_out(&mut batch)?;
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
            self.describe(&mut log, &batch)?;
            let (marks, clock) = (Marks::of(db, &log.session, &log.progress), &self.store.clock);
            let mut new = additions::among(batch.entries, &marks, &self.redactor, clock)?;
            let early = additions::among(batch.early, &marks, &self.redactor, clock)?;
            self.copies.remove_from(&mut new);
            if let Some(until) = log.progress.synced_until {
                new.retain(|addition| {
                    addition.time().is_none_or(|time| time.as_millisecond() > until.as_millisecond())
                });
            }

            self.added += new.iter().filter_map(Addition::turn).filter(|turn| turn.kind.is_speech()).count();
            // A file that has a cursor has been read in order.
            let follows_on = batch.end.is_some() && !log.progress.read.is_at_start();
            self.set_dates(&mut log, new.iter().find_map(Addition::time), follows_on)?;
            let recorder = Recorder { redactor: &self.redactor, place: self.source.place };
            additions::append(&mut log, &recorder, new, early)?;
            if let Some(end) = batch.end {
                (log.progress.read, log.progress.provenance) = (end, self.provenance);
            }
            log.close(self.store)
        })
    }

    /// Takes out what is not the user's own conversation, or is off the record.
    fn leave_out(&mut self, batch: &mut Batch) -> io::Result<()> {
        if batch.has(&EntryKind::Provenance(Provenance::Guest)) {
            self.screen.note_gap()?;
        }
        batch.entries.retain(|entry| self.provenance.admits(&entry.kind));
        self.screen.filter(&mut batch.entries)?;
        self.screen.drop_summaries(&mut batch.early);
        if self.screen.ends_off() {
            batch.early.retain(|entry| matches!(entry.kind, EntryKind::Parent { .. }));
        }
        Ok(())
    }

    /// Notes what the batch says of the session as a whole.
    fn describe(&mut self, log: &mut Log, batch: &Batch) -> Result<(), StoreError> {
        let may_repeat_parents =
            log.session.turns == 0 && batch.has(&EntryKind::Provenance(Provenance::Forked));
        for (parent, relation) in batch.parents() {
            let parent = SessionId::of(&self.session.harness, parent);
            log::link(log.db, &self.session.id, &parent, relation.name())?;
            if may_repeat_parents && let Some(parent) = read::by_id(log.db, &parent)? {
                let turns = read::turns_from(log.db, &parent, 0, u32::MAX)?;
                self.copies.of_parents.extend(turns.into_iter().map(|turn| turn.text));
            }
        }
        for entry in batch.entries.iter().chain(&batch.early) {
            if let EntryKind::Title { by, text } = &entry.kind {
                log.name(*by, &log::cleaned(&self.redactor, text));
            }
        }
        if self.source.occasion == Occasion::Live {
            log.session.recap.is_background = self.session.recap.is_background;
        }
        Ok(())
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
    fn set_dates(
        &mut self,
        log: &mut Log,
        first_new: Option<Timestamp>,
        follows_on: bool,
    ) -> Result<(), StoreError> {
        if log.session.ended > self.store.clock.latest_plausible() {
            log.session.ended = self.store.clock.now();
        }
        let Some(first) = first_new else { return Ok(()) };
        match log.last()? {
            None if log.session.asked.is_empty() && log.session.outcome.is_empty() => {
                (log.session.started, log.session.ended) = (first, first);
            }
            Some(last) if self.source.occasion == Occasion::Import && !follows_on => {
                self.is_out_of_order |= first < last.at;
            }
            _ => {}
        }
        Ok(())
    }

    /// A plugin captures a session from the turn at which it first meets it, and an import brings what came before.
    fn put_in_order(&self) -> Result<(), StoreError> {
        if !self.is_out_of_order {
            return Ok(());
        }
        self.store.open()?.write(|db| {
            let mut log = Log::open(db, &self.session)?;
            // They are named after its start.
            self.store.derived(markdown::remove_own(self.store, &log.session).map_err(Into::into))?;
            log.sort_by_time()?;
            if let Some(first) = read::turns_from(db, &log.session, 0, 1)?.pop() {
                log.session.started = first.at;
            }
            log.close(self.store)
        })
    }
}
