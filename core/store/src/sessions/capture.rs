//! Taking in what is new in a conversation. Handing the same entries over again adds nothing.
//!
//! A harness may report a turn's last reply before it has written that to its file. Such an early reply is
//! stored at once, as provisional, and gives way when the file has it.

use std::io;

use signet_harness::{Entry, EntryKind, Relation, Rewind, Speaker, Transcript};

use super::log::{self, Log};
use super::off_record::{Consent, Screen};
use super::progress::Progress;
use super::record::{Session, Turn, TurnKind};
use super::tail::{Cursor, Tail};
use super::unread;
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

    let mut capture = Capture::new(store, caller, source, screen);
    match transcript {
        Transcript::Entries(entries) => capture.save(Batch { entries, ..Batch::default() }),
        Transcript::File { path, extra } => {
            // Each batch is saved once the next has been read, so that the last can take `extra` along and an
            // ordinary turn is one transaction.
            let mut last = Batch::default();
            let (mut has_speech, mut has_unread) = (!captured.is_at_start(), false);
            if let Some(mut tail) = Tail::open(&path, &captured)? {
                while let Some(mut next) = Batch::read(&mut tail, source.parse)? {
                    has_speech |= next.entries.iter().any(|entry| entry.kind.is_speech());
                    has_unread |= next.entries.iter().any(|entry| entry.kind == EntryKind::Unread);
                    // The file is left for a release that can read it.
                    if has_unread && !has_speech {
                        next.end = None;
                    }
                    capture.save(std::mem::replace(&mut last, next))?;
                }
            }
            capture.save(Batch { early: extra, ..last })?;
            if has_unread && !has_speech {
                unread::note(&store.layout, source.harness, &path)?;
            } else if has_speech && captured.is_at_start() {
                unread::clear(&store.layout, source.harness)?;
            }
            Ok(())
        }
    }
}

/// For entries that were sorted when they were handed over. Prompts that were noted since say nothing of them.
pub(super) fn capture_screened(
    store: &Store,
    caller: &Caller,
    source: Source,
    entries: Vec<Entry>,
) -> Result<(), StoreError> {
    let screen = Screen::open(&store.layout, source.harness, source.key)?;
    Capture::new(store, caller, source, screen).save(Batch { entries, ..Batch::default() })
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
}

/// An entry that has not been captured before.
enum Addition {
    /// It is yet to be numbered.
    Turn(Turn),
    Step {
        after: Option<String>,
    },
    Rewind(Rewind),
}

impl Addition {
    fn turn(&self) -> Option<&Turn> {
        match self {
            Self::Turn(turn) => Some(turn),
            Self::Step { .. } | Self::Rewind(_) => None,
        }
    }
}

struct Capture<'a> {
    store: &'a Store,
    /// As it would be if it were new.
    session: Session,
    screen: Screen<'a>,
    redactor: Redactor,
}

impl<'a> Capture<'a> {
    fn new(store: &'a Store, caller: &Caller, source: Source, screen: Screen<'a>) -> Self {
        let id = SessionId::of(source.harness, source.key);
        let session = Session::new(id, source.harness.into(), source.key.into(), store.clock.now());
        let session =
            Session { project: Some(caller.project.clone()), agent: caller.agent.clone(), ..session };
        Self { store, session, screen, redactor: Redactor::for_storage(&store.layout) }
    }

    fn save(&mut self, mut batch: Batch) -> Result<(), StoreError> {
        self.screen.filter(&mut batch.entries)?;
        self.screen.drop_summaries(&mut batch.early);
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
            for entry in batch.entries.iter().chain(&batch.early) {
                if let EntryKind::Title { by, text } = &entry.kind {
                    log.name(*by, &log::cleaned(&self.redactor, text));
                }
            }
            let (new, early) = (self.additions(&log, batch.entries)?, self.additions(&log, batch.early)?);
            self.set_dates(&mut log.session, new.iter().find_map(Addition::turn));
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
            && session.turns == 0
            && session.asked.is_empty()
            && session.outcome.is_empty()
        {
            (session.started, session.ended) = (first.at, first.at);
        }
    }

    fn additions(&self, log: &Log, entries: Vec<Entry>) -> Result<Vec<Addition>, StoreError> {
        let clock = &self.store.clock;
        let mut additions = Vec::new();
        for Entry { key, former_key, at, kind } in entries {
            let at = match at {
                Some(at) if at <= clock.latest_plausible() => at,
                _ => clock.now(),
            };
            let turn = |kind, text| Addition::Turn(Turn { number: 0, kind, at, text });
            let mut addition = match kind {
                EntryKind::Message { speaker: Speaker::User, text }
                | EntryKind::Interjection { text }
                | EntryKind::Command { text } => turn(TurnKind::User, text),
                EntryKind::Message { speaker: Speaker::Assistant, text } => turn(TurnKind::Assistant, text),
                EntryKind::Compaction { summary } => turn(TurnKind::Compaction, summary.unwrap_or_default()),
                // With no key, reading the file again would rewind again.
                EntryKind::Step { .. } | EntryKind::Rewind(_) if key.is_none() => continue,
                EntryKind::Step { after } => Addition::Step { after },
                EntryKind::Rewind(rewind) => Addition::Rewind(rewind),
                EntryKind::Parent { .. } | EntryKind::Title { .. } | EntryKind::Unread => continue,
            };
            if let Some(key) = key
                && !mark_captured(log, &key)?
            {
                continue;
            }
            if let Some(key) = former_key
                && was_captured(log, &key)?
            {
                continue;
            }
            if let Addition::Turn(turn) = &mut addition {
                turn.text = log::cleaned(&self.redactor, &turn.text);
                // A compaction with no summary still ends a stretch.
                if turn.text.is_empty() && turn.kind != TurnKind::Compaction {
                    continue;
                }
            }
            additions.push(addition);
        }
        Ok(additions)
    }
}

/// Returns false if the entry with this key had been captured in this project already.
fn mark_captured(log: &Log, key: &str) -> Result<bool, StoreError> {
    Ok(sql::run(log.db, "INSERT OR IGNORE INTO captured (fingerprint) VALUES (?)", [mark(log, key)])? > 0)
}

fn was_captured(log: &Log, key: &str) -> Result<bool, StoreError> {
    let sql = "SELECT 1 FROM captured WHERE fingerprint = ?";
    Ok(sql::row(log.db, sql, [mark(log, key)], |_| Ok(()))?.is_some())
}

fn mark(log: &Log, key: &str) -> i64 {
    let Session { doc, harness, .. } = &log.session;
    let shelf = log.progress.first_shelf.unwrap_or(doc.shelf().number());
    fingerprint([shelf.to_string().as_str(), harness, key])
}

fn append(log: &mut Log, new: Vec<Addition>, early: Vec<Addition>) -> Result<(), StoreError> {
    // A provisional reply that comes again makes way, so that the turns stand in the file's order.
    if log.progress.last_is_provisional
        && new.iter().any(|addition| addition.turn().is_some())
        && let Some(provisional) = log.last()?
        && new.iter().chain(&early).filter_map(Addition::turn).any(|turn| is_same_reply(turn, &provisional))
    {
        log.remove(&[provisional])?;
    }
    for addition in new {
        let first_rewound = match addition {
            Addition::Turn(turn) => {
                log.push(turn.kind, turn.at, turn.text)?;
                None
            }
            Addition::Step { after } => {
                let next = log.next_number()?;
                log.progress.steps.take(after.as_deref(), next)
            }
            Addition::Rewind(Rewind::Steps(count)) => log.progress.steps.undo(count),
            Addition::Rewind(Rewind::Between(after, before)) => {
                log.withdraw(|turn| after < turn.at && turn.at < before)?;
                None
            }
        };
        if let Some(first) = first_rewound {
            log.withdraw(|turn| turn.number >= first)?;
        }
    }
    for turn in early.iter().filter_map(Addition::turn) {
        if !log.last()?.is_some_and(|last| is_same_reply(&last, turn)) {
            log.push(turn.kind, turn.at, turn.text.clone())?;
            log.progress.last_is_provisional = true;
        }
    }
    Ok(())
}

/// A payload's last reply joins the blocks of text that the file has one to a line, or has only the last.
fn is_same_reply(a: &Turn, b: &Turn) -> bool {
    a.kind == b.kind && (a.text.ends_with(&b.text) || b.text.ends_with(&a.text))
}
