//! A session as it travels to another machine: without what says where it lies on this one.

use std::path::PathBuf;

use jiff::Timestamp;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use signet_harness::{Namer, TaskChange, text};

use super::log::{self, Log};
use super::progress::{Landmarks, Progress};
use super::{Recap, Session, Turn, TurnKind, markdown, read};
use crate::error::StoreError;
use crate::ids::{DocId, ProjectId, SessionId};
use crate::project::Project;
use crate::secrets::Redactor;
use crate::store::Store;
use crate::{shelf, sql};

const LONGEST_LABEL: usize = 200;
const LONGEST_LINE: usize = 600;
const MOST_PARENTS: usize = 25;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Portable {
    harness: String,
    key: String,
    agent: Option<String>,
    title: Option<String>,
    started: Timestamp,
    ended: Timestamp,
    asked: String,
    outcome: String,
    recap: Recap,
    landmarks: Landmarks,
    /// Each an id and a relation.
    parents: Vec<(SessionId, String)>,
    /// Each a number, a kind, a time and a text.
    turns: Vec<(u32, String, Timestamp, String)>,
}

impl Portable {
    /// The session's project, and whether none of its transcript is expiring or has expired.
    pub fn state(db: &Connection, id: &SessionId) -> Result<Option<(Option<Project>, bool)>, StoreError> {
        let Some(session) = read::by_id(db, id)? else { return Ok(None) };
        Ok(Some((session.project, session.turns > 0 && !Progress::of(db, id)?.is_expiring)))
    }

    /// Whether the session came from another machine, and has not gone on here.
    pub fn is_foreign(db: &Connection, id: &SessionId) -> Result<bool, StoreError> {
        let (session, until) = (read::by_id(db, id)?, Progress::of(db, id)?.synced_until);
        Ok(session.zip(until).is_some_and(|(session, until)| session.ended <= until))
    }

    /// The folder in which it ran on this machine, and its project.
    pub fn place(db: &Connection, id: &SessionId) -> Result<Option<(PathBuf, Project)>, StoreError> {
        Ok(read::by_id(db, id)?.and_then(|session| session.recap.folder.zip(session.project)))
    }

    pub fn of(db: &Connection, id: &SessionId) -> Result<Option<Self>, StoreError> {
        let Some(session) = read::by_id(db, id)? else { return Ok(None) };
        let turns = read::turns_from(db, &session, 0, u32::MAX)?;
        let sql = "SELECT parent, relation FROM lineage WHERE child = ? ORDER BY parent";
        let Session { harness, key, agent, title, started, ended, asked, outcome, recap, .. } = session;
        Ok(Some(Self {
            harness,
            key,
            agent,
            title,
            started,
            ended,
            asked,
            outcome,
            recap: Recap { folder: None, ..recap },
            landmarks: Progress::of(db, id)?.landmarks,
            parents: sql::rows(db, sql, [id], |row| row.try_into())?,
            turns: turns
                .into_iter()
                .map(|turn| (turn.number, turn.kind.name().into(), turn.at, turn.text))
                .collect(),
        }))
    }

    /// Stores it in place of what the store has of the session, redacted and bounded. Gives its project, unless it
    /// serves a session that was erased.
    pub fn put(
        self,
        store: &Store,
        db: &Connection,
        redactor: &Redactor,
        id: &SessionId,
        project: Option<Project>,
    ) -> Result<Option<ProjectId>, StoreError> {
        for (parent, relation) in &self.parents {
            if relation == "subagent" && store.was_erased(parent)? {
                return Ok(None);
            }
        }
        let line = |text: &str, width| text::one_line(&redactor.text(text), width);
        let new = Session::new(
            id.clone(),
            line(&self.harness, LONGEST_LABEL),
            line(&self.key, LONGEST_LABEL),
            self.started,
        );
        let agent = self.agent.as_deref().map(|agent| line(agent, LONGEST_LABEL));
        let mut log = Log::open(db, &Session { project, agent, ..new })?;
        for (parent, relation) in self.parents.iter().take(MOST_PARENTS) {
            log::link(db, id, parent, &line(relation, LONGEST_LABEL))?;
        }
        if log.session.started != self.started {
            store.derived(markdown::remove_own(store, &log.session).map_err(Into::into))?;
        }
        replace_turns(&mut log, redactor, self.turns)?;

        self.title.iter().for_each(|title| log.name(Namer::User, &line(title, LONGEST_LABEL)));
        let session = &mut log.session;
        (session.started, session.ended) = (self.started, self.ended);
        (session.asked, session.outcome) =
            (line(&self.asked, LONGEST_LINE), line(&self.outcome, LONGEST_LINE));
        let Recap { files, tasks, .. } = self.recap.clone();
        session.recap = Recap { folder: None, files: Vec::new(), ..self.recap };
        files.iter().for_each(|file| session.recap.note_edit(file));
        session.recap.change_tasks(TaskChange::Replace(tasks), str::to_owned);
        session.recap.texts().for_each(|text| *text = line(text, LONGEST_LINE));
        (log.progress.landmarks, log.progress.synced_until) = (self.landmarks, Some(self.ended));

        let project = shelf::project_of(db, log.session.doc.shelf())?;
        log.close(store)?;
        Ok(Some(project))
    }
}

/// The turns that are the same stay, with their vectors.
fn replace_turns(
    log: &mut Log,
    redactor: &Redactor,
    arrived: Vec<(u32, String, Timestamp, String)>,
) -> Result<(), StoreError> {
    let mut new: Vec<Turn> = Vec::new();
    for (number, kind, at, text) in arrived {
        let is_in_order =
            number > new.last().map_or(0, |last| last.number) && i64::from(number) < DocId::SESSION_SPAN;
        if is_in_order && let Some(kind) = TurnKind::named(&kind) {
            new.push(Turn { number, kind, at, text });
        }
    }
    let old = read::turns_from(log.db, &log.session, 0, u32::MAX)?;
    let same = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    log.remove(&old[same..])?;
    for turn in new.into_iter().skip(same) {
        let text = log::cleaned(redactor, &turn.text);
        log.insert(Turn {
            text: if turn.kind.is_work() { text::one_line(&text, usize::MAX) } else { text },
            ..turn
        })?;
    }
    Ok(())
}
