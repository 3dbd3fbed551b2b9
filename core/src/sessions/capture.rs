//! Taking in what is new in a conversation. Handing the same entries over again adds nothing.

use jiff::Timestamp;
use rusqlite::Connection;

use super::log::{Log, Progress};
use super::off_record::{Consent, Screen};
use super::tail::{Cursor, Tail};
use super::{Session, Turn, TurnKind, id_of, without_injections};
use crate::connector::{Connector, Entry, EntryKind, Relation, Speaker, Transcript};
use crate::secrets::Redactor;
use crate::store::{self, Store, StoreError, fingerprint, shelf};
use crate::{Caller, Signet, text};

/// In characters. Of a longer turn the start is kept.
const LONGEST_TURN: usize = 100_000;

/// Makes sure that what is new in the transcript is never captured. It works whatever state the store is in.
pub(crate) fn skip(
    signet: &Signet,
    connector: &dyn Connector,
    key: &str,
    transcript: &Transcript,
) -> Result<(), StoreError> {
    let store = signet.existing_store().ok().flatten();
    let progress = store.and_then(|store| Progress::of(&store.db, &id_of(connector.id(), key)).ok());
    let parse = |line: &str| connector.transcript_line(line);
    let mut screen = Screen::open(&signet.workspace, connector.id(), key)?;
    Ok(screen.sort(transcript, &parse, &progress.unwrap_or_default().read, Consent::Refused)?)
}

pub(crate) fn capture(
    signet: &Signet,
    connector: &dyn Connector,
    caller: &Caller,
    transcript: Transcript,
) -> Result<(), StoreError> {
    let Some(key) = &caller.session else { return Ok(()) };
    let (harness, store, now) = (connector.id(), signet.store()?, signet.host.now.timestamp());
    let session = Session {
        doc: 0,
        id: id_of(harness, key),
        harness: harness.into(),
        key: key.clone(),
        project: Some(caller.project.key()),
        agent: caller.agent.clone(),
        started: now,
        ended: now,
        turns: 0,
        asked: String::new(),
        outcome: String::new(),
    };
    if store.was_erased(&session.id)? {
        return Ok(());
    }
    let captured = Progress::of(&store.db, &session.id)?.read;
    let mut screen = Screen::open(&signet.workspace, harness, key)?;
    screen.sort(&transcript, &|line| connector.transcript_line(line), &captured, Consent::Given)?;
    let mut intake = Intake { signet, session, screen, redactor: Redactor::for_storage(signet) };
    let (path, extra) = match transcript {
        Transcript::Entries(entries) => return intake.take(entries, Vec::new(), None),
        Transcript::File { path, extra } => (path, extra),
    };
    let mut pending = (Vec::new(), None);
    if let Some(mut tail) = Tail::open(&path, &captured)? {
        let mut entries = Vec::new();
        while let Some(cursor) = tail.batch(|line| entries.extend(connector.transcript_line(line)))? {
            // The last batch waits for `extra`, so that an ordinary turn is one transaction.
            let (earlier, cursor) =
                std::mem::replace(&mut pending, (std::mem::take(&mut entries), Some(cursor)));
            intake.take(earlier, Vec::new(), cursor)?;
        }
    }
    intake.take(pending.0, extra, pending.1)
}

struct Intake<'a> {
    signet: &'a Signet,
    session: Session,
    screen: Screen<'a>,
    redactor: Redactor,
}

impl Intake<'_> {
    fn take(
        &mut self,
        mut entries: Vec<Entry>,
        mut extra: Vec<Entry>,
        cursor: Option<Cursor>,
    ) -> Result<(), StoreError> {
        self.screen.filter(&mut entries)?;
        if self.screen.ends_off() {
            extra.retain(|entry| matches!(entry.kind, EntryKind::Parent { .. }));
        }
        if entries.is_empty() && extra.is_empty() && cursor.is_none() {
            return Ok(());
        }
        let store = self.signet.store()?;
        store.write(|db| {
            if self.serves_erased_session(store, entries.iter().chain(&extra))? {
                store::run(db, "INSERT OR IGNORE INTO erased (id) VALUES (?)", [&self.session.id])?;
            }
            // It may have been erased since the last batch.
            if store.was_erased(&self.session.id)? {
                return Ok(());
            }
            let mut log = Log::open(db, &self.session)?;
            let latest = self.signet.host.latest_plausible_time();
            if log.session.ended > latest {
                log.session.ended = self.session.ended;
            }
            let (new, extra) = (self.new_turns(&log, entries)?, self.new_turns(&log, extra)?);
            if let Some(first) = new.first().filter(|_| log.session.digest(2).is_empty()) {
                (log.session.started, log.session.ended) = (first.at, first.at);
            }
            // A reply that came ahead of the file makes way for what the file has before it.
            if let Some(early) = log.last()?.filter(|_| log.progress.last_is_provisional)
                && !new.is_empty()
                && new.iter().chain(&extra).any(|turn| repeats(turn, &early))
            {
                log.remove(&[early])?;
            }
            new.into_iter().try_for_each(|turn| log.push(turn.kind, turn.at, turn.text))?;
            for turn in extra {
                if !log.last()?.is_some_and(|last| repeats(&last, &turn)) {
                    log.push(turn.kind, turn.at, turn.text)?;
                    log.progress.last_is_provisional = true;
                }
            }
            log.progress.read = cursor.unwrap_or(log.progress.read);
            log.close(self.signet)
        })
    }

    /// A subagent repeats its task, so it shares its parent's fate.
    fn serves_erased_session<'e>(
        &self,
        store: &Store,
        entries: impl Iterator<Item = &'e Entry>,
    ) -> Result<bool, StoreError> {
        for entry in entries {
            if let EntryKind::Parent { session, relation: Relation::Subagent } = &entry.kind {
                return store.was_erased(&id_of(&self.session.harness, session));
            }
        }
        Ok(false)
    }

    /// The entries not captured before, as turns yet to be numbered. Parents are noted on the way.
    fn new_turns(&self, log: &Log, entries: Vec<Entry>) -> Result<Vec<Turn>, StoreError> {
        let Log { db, session, .. } = log;
        let mut turns = Vec::new();
        for Entry { key, at, kind } in entries {
            let (kind, said) = match kind {
                EntryKind::Turn { speaker: Speaker::User, text } => (TurnKind::User, text),
                EntryKind::Turn { speaker: Speaker::Assistant, text } => (TurnKind::Assistant, text),
                EntryKind::Compaction { summary } => (TurnKind::Compaction, summary.unwrap_or_default()),
                EntryKind::Parent { session: parent, relation } => {
                    let relation = match relation {
                        Relation::Fork => "fork",
                        Relation::Subagent => "subagent",
                    };
                    link(db, &session.id, &id_of(&session.harness, &parent), relation)?;
                    continue;
                }
            };
            let shelf = shelf::of_doc(session.doc).to_string();
            let seen = key.map(|key| fingerprint([shelf.as_str(), &session.harness, &key]));
            if seen.is_some() && store::run(db, "INSERT OR IGNORE INTO captured VALUES (?)", [seen])? == 0 {
                continue;
            }
            let at =
                at.filter(|at| *at <= self.signet.host.latest_plausible_time()).unwrap_or(self.session.ended);
            let text = cleaned(&self.redactor, &said);
            turns.extend((kind == TurnKind::Compaction || !text.is_empty()).then_some(Turn {
                number: 0,
                kind,
                at,
                text,
            }));
        }
        Ok(turns)
    }
}

/// A payload's last reply joins the blocks of text that the file has one to a line, or has only the last.
fn repeats(a: &Turn, b: &Turn) -> bool {
    a.kind == b.kind && (a.text.ends_with(&b.text) || b.text.ends_with(&a.text))
}

fn cleaned(redactor: &Redactor, said: &str) -> String {
    // Cutting first could leave half a secret.
    let whole = redactor.text(&without_injections(said));
    match text::cut(&whole, LONGEST_TURN) {
        start if start.len() < whole.len() => format!("{start}\n[The rest was too long to keep.]"),
        _ => whole,
    }
}

fn link(db: &Connection, child: &str, parent: &str, relation: &str) -> Result<(), StoreError> {
    store::run(
        db,
        "INSERT OR IGNORE INTO lineage SELECT ?1, ?2, ?3 WHERE ?1 != ?2",
        [child, parent, relation],
    )
    .map(drop)
}

/// A finished session from elsewhere.
#[derive(Debug, Clone, Default)]
pub struct Past {
    /// From [`id_of`] or [`kept_id`](super::kept_id), since it names files.
    pub id: String,
    pub harness: String,
    pub key: String,
    /// The project's key. Without one, every project sees the session.
    pub project: Option<String>,
    pub agent: Option<String>,
    pub started: Timestamp,
    pub ended: Timestamp,
    pub summary: Option<String>,
    /// They are cleaned and redacted here.
    pub turns: Vec<(TurnKind, String)>,
    /// The ids of the sessions or wider summaries that it is a part of.
    pub parents: Vec<String>,
}

/// Stores those of `sessions` that are neither here nor erased, in one transaction, and counts them.
pub fn import(signet: &Signet, sessions: Vec<Past>) -> Result<usize, StoreError> {
    let (store, redactor) = (signet.store()?, Redactor::for_storage(signet));
    store.write(|db| {
        let mut added = 0;
        for Past { id, harness, key, project, agent, started, ended, summary, turns, parents } in sessions {
            if store.was_erased(&id)? || super::read::by_id(db, &id)?.is_some() {
                continue;
            }
            parents.iter().try_for_each(|parent| link(db, &id, parent, "part"))?;
            let (asked, outcome) = Default::default();
            let session = Session {
                doc: 0,
                id,
                harness,
                key,
                project,
                agent,
                started,
                ended,
                turns: 0,
                asked,
                outcome,
            };
            let mut log = Log::open(db, &session)?;
            let turns = turns.into_iter().map(|(kind, text)| (kind, started, text));
            for (kind, at, said) in turns.chain(summary.map(|summary| (TurnKind::Summary, ended, summary))) {
                let text = Some(cleaned(&redactor, &said)).filter(|text| !text.is_empty());
                text.map_or(Ok(()), |text| log.push(kind, at, text))?;
            }
            added += usize::from(log.last()?.is_some());
            log.close(signet)?;
        }
        Ok(added)
    })
}
