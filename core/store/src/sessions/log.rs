//! Adding to one session within a transaction.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use serde::Serialize;
use signet_harness::injected::without_injections;
use signet_harness::{Namer, text};

use super::progress::{Progress, Written};
use super::recap::{Recap, is_filler};
use super::record::{DIGEST_WIDTH, labelled};
use super::steps::Steps;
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

    /// `text` is clean and redacted. A compaction without any gets a digest of its stretch. Gives the turn's
    /// number, or zero if it was not kept.
    pub fn push(&mut self, kind: TurnKind, at: Timestamp, mut text: String) -> Result<u32, StoreError> {
        let Self { session, progress, .. } = self;
        let doc = shelf::next_doc(self.db, "turns", session.doc.turns(), 1)?;
        match kind {
            TurnKind::User => {
                for asked in [&mut session.asked, &mut progress.stretch_asked] {
                    if asked.is_empty() || (is_filler(asked) && !is_filler(&text)) {
                        *asked = start_of(&text);
                    }
                }
            }
            TurnKind::Assistant | TurnKind::Summary => {
                (session.outcome, progress.stretch_outcome) = (start_of(&text), start_of(&text))
            }
            TurnKind::Edit => session.recap.note_edit(&text),
            TurnKind::Withdrawn | TurnKind::Command | TurnKind::FailedCommand => {}
            TurnKind::Compaction => {
                let [asked, outcome] =
                    [&mut progress.stretch_asked, &mut progress.stretch_outcome].map(std::mem::take);
                if text.is_empty() {
                    text = labelled([("Asked", asked), ("Ended", outcome)]);
                }
            }
        }
        if text.is_empty() || doc > session.last_doc() {
            return Ok(0);
        }
        session.ended = session.ended.max(at);
        session.recap.is_cut_off = kind == TurnKind::User || kind.is_work();
        progress.is_expiring = false;
        self.insert(Turn { number: doc.turn_number(), kind, at, text })?;
        Ok(doc.turn_number())
    }

    /// Puts a turn in a place that is free.
    pub fn insert(&mut self, turn: Turn) -> Result<(), StoreError> {
        sql::run(
            self.db,
            "INSERT INTO turns (doc, kind, at, text) VALUES (?, ?, ?, ?)",
            params![self.session.doc.plus(turn.number), turn.kind, Time(turn.at), turn.text],
        )?;
        self.session.turns += u32::from(turn.kind.is_speech());
        self.progress.last_is_provisional = false;
        self.unindexed.extend(document(self.session.doc, &turn));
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
            self.session.title.clone_from(&self.progress.title);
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
        if rewound.iter().any(|turn| turn.number < self.progress.landmarks.tasks) {
            self.session.recap.tasks.clear();
        }
        self.recount(&left);
        index::remove(self.db, Corpus::Turns, documents)
    }

    /// Makes all but the first request follow from these turns, which are those that stand.
    pub fn recount(&mut self, turns: &[Turn]) {
        let Self { session, progress, .. } = self;
        session.outcome = last_reply(turns);
        let stretch = turns.rsplit(|turn| turn.kind == TurnKind::Compaction).next().unwrap_or_default();
        progress.stretch_asked = first_request(stretch);
        progress.stretch_outcome = last_reply(stretch);

        let (recap, landmarks) = (&mut session.recap, &mut progress.landmarks);
        (recap.last_request, recap.has_earlier_request, recap.files) = Default::default();
        landmarks.last_request = 0;
        for turn in turns {
            let is_request = turn.kind == TurnKind::User && !landmarks.corrections.contains(&turn.number);
            if is_request && recap.note_request(&turn.text) {
                landmarks.last_request = turn.number;
            } else if turn.kind == TurnKind::Edit {
                recap.note_edit(&turn.text);
            }
        }
        recap.is_cut_off =
            turns.last().is_some_and(|turn| turn.kind == TurnKind::User || turn.kind.is_work());
    }

    /// For turns that have come after later ones. They are all numbered anew.
    pub fn sort_by_time(&mut self) -> Result<(), StoreError> {
        let mut turns = read::turns_from(self.db, &self.session, 0, u32::MAX)?;
        self.remove(&turns)?;
        turns.sort_by_key(|turn| turn.at);
        for number in self.progress.landmarks.numbers() {
            *number =
                turns.iter().position(|turn| turn.number == *number).map_or(0, |place| place as u32 + 1);
        }
        for (turn, number) in turns.iter_mut().zip(1..) {
            turn.number = number;
            self.insert(turn.clone())?;
        }
        turns.retain(|turn| turn.kind != TurnKind::Withdrawn);
        self.progress.steps = Steps::default();
        self.session.asked = first_request(&turns);
        self.recount(&turns);
        Ok(())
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
        let texts = starts.into_iter().chain(&mut self.progress.title).chain(self.session.recap.texts());
        texts.for_each(|text| *text = change(text));
        self.session.title.clone_from(&self.progress.title);
        Ok(())
    }

    /// Saves the session, its index entries and its files. One in which nothing was said is not kept.
    pub fn close(self, store: &Store) -> Result<(), StoreError> {
        let Self { db, session, mut progress, unindexed } = self;
        if unindexed.is_empty()
            && session.asked.is_empty()
            && session.outcome.is_empty()
            && read::last_turns(db, &session, 1)?.is_empty()
        {
            return Ok(());
        }
        index::add(db, Corpus::Turns, unindexed)?;
        progress.landmarks.trim();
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

/// Notes that `child` came from `parent`.
pub(super) fn link(
    db: &Connection,
    child: &SessionId,
    parent: &SessionId,
    relation: &str,
) -> Result<(), StoreError> {
    let sql = "INSERT OR IGNORE INTO lineage (child, parent, relation) SELECT ?1, ?2, ?3 WHERE ?1 != ?2";
    sql::run(db, sql, params![child, parent, relation]).map(drop)
}

/// The column `progress`.
#[derive(Serialize)]
struct Stored<'a> {
    #[serde(flatten)]
    progress: &'a Progress,
    recap: &'a Recap,
}

pub(super) fn save(db: &Connection, session: &Session, progress: &Progress) -> Result<(), StoreError> {
    let Session { doc, id, harness, key, agent, started, ended, turns, asked, outcome, recap, .. } = session;
    let progress = Stored { progress, recap };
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
    let said = || turns.iter().filter(|turn| turn.kind == TurnKind::User).map(|turn| turn.text.as_str());
    said().find(|text| !is_filler(text)).or(said().next()).map(start_of).unwrap_or_default()
}

/// As a digest has it.
pub(super) fn last_reply(turns: &[Turn]) -> String {
    turns
        .iter()
        .rfind(|turn| turn.kind == TurnKind::Assistant)
        .map(|turn| start_of(&turn.text))
        .unwrap_or_default()
}

fn start_of(text: &str) -> String {
    text::one_line(text, DIGEST_WIDTH / 2)
}
