//! Adding to one session within a transaction.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use signet_harness::injected::without_injections;
use signet_harness::{Namer, text};

use super::progress::{Progress, Written};
use super::record::{DIGEST_WIDTH, digest};
use super::{Session, Turn, TurnKind, markdown, read};
use crate::error::StoreError;
use crate::ids::{DocId, SessionId};
use crate::index::{self, Corpus, Document};
use crate::secrets::Redactor;
use crate::shelf;
use crate::sql::{self, Json, Time};
use crate::store::Store;

/// In characters. Of a longer turn the start is kept.
const LONGEST_TURN: usize = 100_000;
const LONGEST_TITLE: usize = 200;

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
                let shelf = shelf::find(db, session.project.as_ref(), None)?;
                Session {
                    doc: shelf::next_doc(db, "sessions", shelf.docs(), DocId::SESSION_SPAN)?,
                    ..session.clone()
                }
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
        let doc = shelf::next_doc(self.db, "turns", session.doc.turns(), 1)?;
        let start = text::one_line(&text, DIGEST_WIDTH / 2);
        match kind {
            TurnKind::User => {
                for asked in [&mut session.asked, &mut progress.stretch_asked] {
                    if asked.is_empty() {
                        asked.clone_from(&start);
                    }
                }
            }
            TurnKind::Assistant | TurnKind::Summary => {
                (session.outcome, progress.stretch_outcome) = (start.clone(), start)
            }
            TurnKind::Withdrawn => {}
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
        sql::run(
            self.db,
            "INSERT INTO turns (doc, kind, at, text) VALUES (?, ?, ?, ?)",
            params![doc, kind, Time(at), text],
        )?;
        session.turns += u32::from(kind.is_speech());
        session.ended = session.ended.max(at);
        (progress.last_is_provisional, progress.is_expiring) = (false, false);
        self.unindexed.extend(document(session.doc, &Turn { number: doc.turn_number(), kind, at, text }));
        Ok(())
    }

    /// The number that the next turn will have.
    pub fn next_number(&self) -> Result<u32, StoreError> {
        Ok(shelf::next_doc(self.db, "turns", self.session.doc.turns(), 1)?.turn_number())
    }

    /// `title` is clean and redacted.
    pub fn name(&mut self, by: Namer, title: &str) {
        if by == Namer::User || !self.progress.title_is_users {
            self.progress.title = Some(text::one_line(title, LONGEST_TITLE));
            self.progress.title_is_users = by == Namer::User;
        }
    }

    /// Takes the turns that were rewound out of the index and the digests.
    pub fn withdraw(&mut self, is_rewound: impl Fn(&Turn) -> bool) -> Result<(), StoreError> {
        let mut turns = read::turns_from(self.db, &self.session, 0, u32::MAX)?;
        turns.retain(|turn| turn.kind != TurnKind::Withdrawn);
        let (rewound, left): (Vec<_>, Vec<_>) = turns.into_iter().partition(is_rewound);
        if rewound.is_empty() {
            return Ok(());
        }
        index::add(self.db, Corpus::Turns, std::mem::take(&mut self.unindexed))?;
        let mut documents = Vec::new();
        for turn in &rewound {
            let doc = self.session.doc.plus(turn.number);
            sql::run(self.db, "UPDATE turns SET kind = ? WHERE doc = ?", params![TurnKind::Withdrawn, doc])?;
            self.session.turns += u32::from(!turn.kind.is_speech());
            documents.extend(document(self.session.doc, turn));
            self.progress.written.forget_from(turn.number);
        }
        self.progress.last_is_provisional = false;
        // The first request may have expired, and then only the session's row has it.
        if self.session.asked == first_request(&rewound) {
            self.session.asked = first_request(&left);
        }
        self.session.outcome = last_reply(&left);
        let stretch = left.rsplit(|turn| turn.kind == TurnKind::Compaction).next().unwrap_or_default();
        self.progress.stretch_asked = first_request(stretch);
        self.progress.stretch_outcome = last_reply(stretch);
        index::remove(self.db, Corpus::Turns, documents)
    }

    /// Notes that this session came from `parent`.
    pub fn link(&self, parent: &SessionId, relation: &str) -> Result<(), StoreError> {
        let sql = "INSERT OR IGNORE INTO lineage (child, parent, relation) SELECT ?1, ?2, ?3 WHERE ?1 != ?2";
        sql::run(self.db, sql, params![self.session.id, parent, relation]).map(drop)
    }

    pub fn remove(&mut self, turns: &[Turn]) -> Result<(), StoreError> {
        index::add(self.db, Corpus::Turns, std::mem::take(&mut self.unindexed))?;
        let mut documents = Vec::new();
        for turn in turns {
            let doc = self.session.doc.plus(turn.number);
            sql::run(self.db, "DELETE FROM turns WHERE doc = ?", [doc])?;
            self.session.turns -= u32::from(turn.kind.is_speech());
            documents.extend(document(self.session.doc, turn));
            self.progress.written.forget_from(turn.number);
        }
        self.progress.last_is_provisional = false;
        index::remove(self.db, Corpus::Turns, documents)
    }

    /// Rewrites every text of the session.
    pub fn rewrite(&mut self, change: impl Fn(&str) -> String) -> Result<(), StoreError> {
        for turn in read::turns_from(self.db, &self.session, 0, u32::MAX)? {
            let (doc, text) = (self.session.doc.plus(turn.number), change(&turn.text));
            if text != turn.text {
                index::remove(self.db, Corpus::Turns, Vec::from_iter(document(self.session.doc, &turn)))?;
                sql::run(self.db, "UPDATE turns SET text = ? WHERE doc = ?", params![text, doc])?;
                self.unindexed.extend(document(self.session.doc, &Turn { text, ..turn }));
            }
        }
        self.progress.written = Written::default();
        let starts = [
            &mut self.session.asked,
            &mut self.session.outcome,
            &mut self.progress.stretch_asked,
            &mut self.progress.stretch_outcome,
        ];
        starts.into_iter().chain(&mut self.progress.title).for_each(|start| *start = change(start));
        Ok(())
    }

    /// Saves the session, its index entries and its files. One in which nothing was said is not kept.
    pub fn close(self, store: &Store) -> Result<(), StoreError> {
        let Self { db, session, mut progress, unindexed } = self;
        if unindexed.is_empty()
            && session.digest(2).is_empty()
            && read::last_turns(db, &session, 1)?.is_empty()
        {
            return Ok(());
        }
        index::add(db, Corpus::Turns, unindexed)?;
        progress.written =
            store.derived(markdown::write(store, db, &session, &progress))?.unwrap_or_default();
        let is_new = read::at(db, session.doc)?.is_none();
        save(db, &session, &progress)?;
        if is_new {
            for relative in read::family(db, &session.id)? {
                store.derived(markdown::write_summary(store, db, &relative))?;
            }
        }
        Ok(())
    }
}

pub(super) fn save(db: &Connection, session: &Session, progress: &Progress) -> Result<(), StoreError> {
    let Session { doc, id, harness, key, agent, started, ended, turns, asked, outcome, .. } = session;
    let (shelf, started, ended) = (doc.shelf(), Time(*started), Time(*ended));
    sql::run(
        db,
        "INSERT OR REPLACE INTO sessions
         (doc, id, shelf, harness, key, agent, started, ended, turns, asked, outcome, progress)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![doc, id, shelf, harness, key, agent, started, ended, turns, asked, outcome, Json(progress)],
    )?;
    Ok(())
}

/// What is kept of something that was said: without what Signet injected, redacted, and cut to length.
pub(super) fn cleaned(redactor: &Redactor, said: &str) -> String {
    // Cutting first could leave half a secret.
    let whole = redactor.text(&without_injections(said));
    match text::cut(&whole, LONGEST_TURN) {
        start if start.len() < whole.len() => format!("{start}\n[The rest was too long to keep.]"),
        _ => whole,
    }
}

/// What the index holds of a turn of this session. Its date is in words, so that "in May" finds it.
pub(super) fn document(session: DocId, turn: &Turn) -> Option<Document> {
    if turn.kind == TurnKind::Withdrawn {
        return None;
    }
    Some((session.plus(turn.number), format!("{} {}", turn.text, turn.at.strftime("%-d %B %Y"))))
}

/// As a digest has it.
pub(super) fn first_request(turns: &[Turn]) -> String {
    turns.iter().find(|turn| turn.kind == TurnKind::User).map(start_of).unwrap_or_default()
}

/// As a digest has it.
pub(super) fn last_reply(turns: &[Turn]) -> String {
    turns.iter().rfind(|turn| turn.kind == TurnKind::Assistant).map(start_of).unwrap_or_default()
}

fn start_of(turn: &Turn) -> String {
    text::one_line(&turn.text, DIGEST_WIDTH / 2)
}
