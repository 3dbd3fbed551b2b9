//! Which of a transcript's entries are new, and adding those to their session.

use std::collections::HashSet;

use jiff::Timestamp;
use rusqlite::Connection;
use signet_harness::{Clock, Entry, EntryKind, Rewind, Speaker, Work};

use super::log::{self, Log};
use super::progress::Progress;
use super::work::{self, Recorder};
use super::{Session, Turn, TurnKind};
use crate::error::StoreError;
use crate::secrets::Redactor;
use crate::sql::{self, fingerprint};

/// An entry that has not been captured before.
pub(super) enum Addition {
    /// It is yet to be numbered.
    Turn(Turn, Option<Landmark>),
    Work(Work, Timestamp),
    Step {
        after: Option<String>,
    },
    Rewind(Rewind),
}

#[derive(Clone, Copy)]
pub(super) enum Landmark {
    Request,
    Correction,
    Plan,
}

impl Addition {
    pub fn turn(&self) -> Option<&Turn> {
        if let Self::Turn(turn, _) = self { Some(turn) } else { None }
    }

    /// When it was said or done, if it is to be a turn.
    pub fn time(&self) -> Option<Timestamp> {
        match self {
            Self::Turn(Turn { at, .. }, _) | Self::Work(Work::Command { .. } | Work::Edit { .. }, at) => {
                Some(*at)
            }
            _ => None,
        }
    }

    fn work(&self) -> Option<&Work> {
        if let Self::Work(work, _) = self { Some(work) } else { None }
    }

    fn of(kind: EntryKind, at: Timestamp) -> Option<Self> {
        let turn = |kind, text, landmark| Self::Turn(Turn { number: 0, kind, at, text }, landmark);
        Some(match kind {
            EntryKind::Message { speaker: Speaker::User, text } | EntryKind::Command { text } => {
                turn(TurnKind::User, text, Some(Landmark::Request))
            }
            EntryKind::Interjection { text } => turn(TurnKind::User, text, Some(Landmark::Correction)),
            EntryKind::Message { speaker: Speaker::Assistant, text } => turn(TurnKind::Assistant, text, None),
            EntryKind::Plan { text } => turn(TurnKind::Assistant, text, Some(Landmark::Plan)),
            EntryKind::Compaction { summary } => {
                turn(TurnKind::Compaction, summary.unwrap_or_default(), None)
            }
            EntryKind::Work(work) => Self::Work(work, at),
            EntryKind::Step { after } => Self::Step { after },
            EntryKind::Rewind(rewind) => Self::Rewind(rewind),
            EntryKind::Parent { .. }
            | EntryKind::Title { .. }
            | EntryKind::Provenance(_)
            | EntryKind::Unread => {
                return None;
            }
        })
    }
}

/// The marks of the entries that have been captured in one project.
pub(super) struct Marks<'a> {
    db: &'a Connection,
    shelf: String,
    harness: String,
}

impl<'a> Marks<'a> {
    pub fn of(db: &'a Connection, session: &Session, progress: &Progress) -> Self {
        let shelf = progress.first_shelf.unwrap_or(session.doc.shelf().number());
        Self { db, shelf: shelf.to_string(), harness: session.harness.clone() }
    }

    pub fn has(&self, key: &str) -> Result<bool, StoreError> {
        let sql = "SELECT 1 FROM captured WHERE fingerprint = ?";
        Ok(sql::row(self.db, sql, [self.mark(key)], |_| Ok(()))?.is_some())
    }

    /// Returns false if it was there already.
    fn add(&self, key: &str) -> Result<bool, StoreError> {
        Ok(sql::run(self.db, "INSERT OR IGNORE INTO captured (fingerprint) VALUES (?)", [self.mark(key)])?
            > 0)
    }

    fn mark(&self, key: &str) -> i64 {
        fingerprint([self.shelf.as_str(), &self.harness, key])
    }
}

/// Marks the entries as captured, and gives those that had not been, cleaned and redacted.
pub(super) fn among(
    entries: Vec<Entry>,
    marks: &Marks,
    redactor: &Redactor,
    clock: &Clock,
) -> Result<Vec<Addition>, StoreError> {
    let mut additions = Vec::new();
    for Entry { key, former_key, at, kind } in entries {
        let at = at.filter(|at| *at <= clock.latest_plausible()).unwrap_or(clock.now());
        let Some(mut addition) = Addition::of(kind, at) else { continue };
        let is_new = match (&addition, key) {
            // Taking these in again changes nothing.
            (Addition::Work(Work::Outcome { .. } | Work::Branch(_), _), _) => true,
            (_, Some(key)) => marks.add(&key)? && !former_key.map_or(Ok(false), |key| marks.has(&key))?,
            (Addition::Turn(..), None) => true,
            // With no key, reading the file again would rewind again.
            (_, None) => false,
        };
        if !is_new {
            continue;
        }
        if let Addition::Turn(turn, _) = &mut addition {
            turn.text = log::cleaned(redactor, &turn.text);
            // A compaction with no summary still ends a stretch.
            if turn.text.is_empty() && turn.kind != TurnKind::Compaction {
                continue;
            }
        }
        additions.push(addition);
    }
    Ok(additions)
}

/// The texts by which a turn is known to be a copy, where its key does not tell.
#[derive(Default)]
pub(super) struct Copies {
    /// A fork may repeat these, up to its first turn of its own.
    pub of_parents: HashSet<String>,
    /// What the TypeScript Signet had of the session.
    pub of_old_signet: HashSet<String>,
}

impl Copies {
    pub fn remove_from(&mut self, additions: &mut Vec<Addition>) {
        additions.retain(|addition| match addition.turn() {
            Some(turn) if self.of_parents.contains(&turn.text) || self.of_old_signet.contains(&turn.text) => {
                false
            }
            Some(turn) if turn.kind.is_speech() => {
                self.of_parents.clear();
                true
            }
            _ => true,
        });
    }
}

/// `early` is what a hook's payload knows ahead of the file. Its reply is stored at once, as provisional, and
/// gives way when the file has it.
pub(super) fn append(
    log: &mut Log,
    recorder: &Recorder,
    new: Vec<Addition>,
    early: Vec<Addition>,
) -> Result<(), StoreError> {
    // A provisional reply that comes again makes way, so that the turns stand in the file's order.
    if log.progress.last_is_provisional
        && new.iter().any(|addition| addition.time().is_some())
        && let Some(provisional) = log.last()?
        && new.iter().chain(&early).filter_map(Addition::turn).any(|turn| is_same_reply(turn, &provisional))
    {
        log.remove(&[provisional])?;
    }
    let outcomes = work::outcomes(new.iter().map(Addition::work));
    for (addition, outcome) in new.into_iter().zip(outcomes) {
        match addition {
            Addition::Turn(turn, landmark) => push(log, turn, landmark)?,
            Addition::Work(work, at) => recorder.record(log, work, at, outcome)?,
            Addition::Step { after } => {
                let next = log.next_number()?;
                let first_rewound = log.progress.steps.take(after.as_deref(), next);
                withdraw_from(log, first_rewound)?;
            }
            Addition::Rewind(Rewind::Steps(count)) => {
                let first_rewound = log.progress.steps.undo(count);
                withdraw_from(log, first_rewound)?;
            }
            Addition::Rewind(Rewind::Between(after, before)) => {
                log.withdraw(|turn| after < turn.at && turn.at < before)?
            }
        }
    }
    for addition in early {
        match addition {
            Addition::Turn(turn, _) if !log.last()?.is_some_and(|last| is_same_reply(&last, &turn)) => {
                log.push(turn.kind, turn.at, turn.text)?;
                log.progress.last_is_provisional = true;
            }
            Addition::Work(work, at) => recorder.record(log, work, at, None)?,
            _ => {}
        }
    }
    Ok(())
}

fn push(log: &mut Log, turn: Turn, landmark: Option<Landmark>) -> Result<(), StoreError> {
    let is_last_request =
        matches!(landmark, Some(Landmark::Request)) && log.session.recap.note_request(&turn.text);
    let number = log.push(turn.kind, turn.at, turn.text)?;
    let landmarks = &mut log.progress.landmarks;
    match landmark {
        Some(Landmark::Request) if is_last_request => landmarks.last_request = number,
        Some(Landmark::Correction) => landmarks.corrections.push(number),
        Some(Landmark::Plan) => landmarks.plan = number,
        Some(Landmark::Request) | None => {}
    }
    Ok(())
}

fn withdraw_from(log: &mut Log, first: Option<u32>) -> Result<(), StoreError> {
    first.map_or(Ok(()), |first| log.withdraw(|turn| turn.number >= first))
}

/// A payload's last reply joins the blocks of text that the file has one to a line, or has only the last.
fn is_same_reply(a: &Turn, b: &Turn) -> bool {
    a.kind == b.kind && (a.text.ends_with(&b.text) || b.text.ends_with(&a.text))
}
