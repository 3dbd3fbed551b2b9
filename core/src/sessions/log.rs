//! Adding to one session within a transaction.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::markdown::{self, Written};
use super::tail::Cursor;
use super::{SPAN, Session, Turn, TurnKind, digest, read};
use crate::recall::index::{self, Corpus, Document};
use crate::store::{self, Json, StoreError, Time, shelf};
use crate::{Signet, text};

pub(super) const DIGEST_WIDTH: usize = 600;

/// What a capture leaves for the next one.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Progress {
    pub read: Cursor,
    pub written: Written,
    /// The last turn came ahead of the harness's file, which will repeat it.
    pub last_is_provisional: bool,
    /// Some of its turns have expired, and the rest are about to.
    pub is_expiring: bool,
    /// Its age counts from here, because the clock was behind when it was captured.
    pub kept_since: Option<Timestamp>,
    /// The first request since the last compaction.
    stretch_asked: String,
    /// The last reply since then.
    stretch_outcome: String,
}

impl Progress {
    /// The number of the last turn that is known to have been stored and written to the file.
    pub fn last_stored(&self) -> u32 {
        self.written.through_turn + u32::from(self.last_is_provisional)
    }

    pub fn of(db: &Connection, id: &str) -> Result<Self, StoreError> {
        let stored = store::row(db, "SELECT progress FROM sessions WHERE id = ?", [id], |row| {
            row.get::<_, Json<Self>>(0)
        })?;
        Ok(stored.map(|json| json.0).unwrap_or_default())
    }
}

pub(super) struct Log<'a> {
    pub db: &'a Connection,
    pub session: Session,
    pub progress: Progress,
    unindexed: Vec<Document>,
}

impl<'a> Log<'a> {
    /// The session as it is stored, or else `session` as a new one. It stays in its first project.
    pub fn open(db: &'a Connection, session: &Session) -> Result<Self, StoreError> {
        let session = match read::by_id(db, &session.id)? {
            Some(stored) => stored,
            None => {
                let shelf = shelf::find(db, session.project.as_deref(), None)?;
                Session { doc: shelf::next_doc(db, "sessions", shelf::docs(shelf), SPAN)?, ..session.clone() }
            }
        };
        Ok(Self { db, progress: Progress::of(db, &session.id)?, session, unindexed: Vec::new() })
    }

    pub fn last(&self) -> Result<Option<Turn>, StoreError> {
        Ok(read::last_turns(self.db, &self.session, 1)?.pop())
    }

    /// `text` is clean and redacted. A compaction without any gets a digest of its stretch.
    pub fn push(&mut self, kind: TurnKind, at: Timestamp, mut text: String) -> Result<(), StoreError> {
        let Self { session, progress, .. } = self;
        let doc = shelf::next_doc(self.db, "turns", session.doc..=session.last_doc(), 1)?;
        let start = text::one_line(&text, DIGEST_WIDTH / 2);
        match kind {
            TurnKind::User => {
                let unset =
                    [&mut session.asked, &mut progress.stretch_asked].into_iter().filter(|it| it.is_empty());
                unset.for_each(|asked| asked.clone_from(&start));
            }
            TurnKind::Assistant | TurnKind::Summary => {
                (session.outcome, progress.stretch_outcome) = (start.clone(), start)
            }
            TurnKind::Compaction => {
                let [asked, outcome] =
                    [&mut progress.stretch_asked, &mut progress.stretch_outcome].map(std::mem::take);
                if text.is_empty() {
                    text = digest(&asked, &outcome, DIGEST_WIDTH);
                }
            }
        }
        if text.is_empty() || doc > session.last_doc() {
            return Ok(());
        }
        store::run(self.db, "INSERT INTO turns VALUES (?, ?, ?, ?)", params![doc, kind, Time(at), text])?;
        session.turns += u32::from(kind.is_speech());
        session.ended = session.ended.max(at);
        (progress.last_is_provisional, progress.is_expiring) = (false, false);
        self.unindexed.push((doc, searchable_text(at, &text)));
        Ok(())
    }

    pub fn remove(&mut self, turns: &[Turn]) -> Result<(), StoreError> {
        index::add(self.db, Corpus::Turns, std::mem::take(&mut self.unindexed))?;
        let mut documents = Vec::new();
        for turn in turns {
            let doc = self.session.doc + i64::from(turn.number);
            store::run(self.db, "DELETE FROM turns WHERE doc = ?", [doc])?;
            self.session.turns -= u32::from(turn.kind.is_speech());
            documents.push((doc, searchable_text(turn.at, &turn.text)));
            self.progress.written.forget_from(turn.number);
        }
        self.progress.last_is_provisional = false;
        index::remove(self.db, Corpus::Turns, documents)
    }

    /// Rewrites every text of the session.
    pub fn rewrite(&mut self, change: impl Fn(&str) -> String) -> Result<(), StoreError> {
        for turn in read::turns_from(self.db, &self.session, 0, u32::MAX)? {
            let (doc, text) = (self.session.doc + i64::from(turn.number), change(&turn.text));
            if text != turn.text {
                index::remove(self.db, Corpus::Turns, vec![(doc, searchable_text(turn.at, &turn.text))])?;
                store::run(self.db, "UPDATE turns SET text = ? WHERE doc = ?", params![text, doc])?;
                self.unindexed.push((doc, searchable_text(turn.at, &text)));
            }
        }
        self.progress.written = Written::default();
        let starts = [
            &mut self.session.asked,
            &mut self.session.outcome,
            &mut self.progress.stretch_asked,
            &mut self.progress.stretch_outcome,
        ];
        starts.into_iter().for_each(|start| *start = change(start));
        Ok(())
    }

    /// Saves the session, its index entries and its files. One in which nothing was said is not kept.
    pub fn close(self, signet: &Signet) -> Result<(), StoreError> {
        let Self { db, session, mut progress, unindexed } = self;
        if unindexed.is_empty()
            && session.digest(2).is_empty()
            && read::last_turns(db, &session, 1)?.is_empty()
        {
            return Ok(());
        }
        index::add(db, Corpus::Turns, unindexed)?;
        progress.written =
            signet.derived(markdown::write(signet, db, &session, &progress))?.unwrap_or_default();
        let is_new = read::at(db, session.doc)?.is_none();
        save(db, &session, &progress)?;
        if is_new {
            for relative in read::family(db, &session.id)? {
                signet.derived(markdown::write_summary(signet, db, &relative))?;
            }
        }
        Ok(())
    }
}

pub(super) fn save(db: &Connection, session: &Session, progress: &Progress) -> Result<(), StoreError> {
    let Session { doc, id, harness, key, agent, started, ended, turns, asked, outcome, .. } = session;
    let (shelf, started, ended) = (shelf::of_doc(*doc), Time(*started), Time(*ended));
    store::run(
        db,
        "INSERT OR REPLACE INTO sessions
         (doc, id, shelf, harness, key, agent, started, ended, turns, asked, outcome, progress)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![doc, id, shelf, harness, key, agent, started, ended, turns, asked, outcome, Json(progress)],
    )?;
    Ok(())
}

/// With its date in words, so that "in May" finds it.
pub(super) fn searchable_text(at: Timestamp, text: &str) -> String {
    format!("{text} {}", at.strftime("%-d %B %Y"))
}
