//! What another session needs to carry on with one's work.

use rusqlite::Connection;
use signet_harness::Task;

use super::progress::Progress;
use super::recap::is_filler;
use super::{Session, Turn, TurnKind, log, read, work};
use crate::error::StoreError;
use crate::ids::SessionId;
use crate::sql;
use crate::store::Store;

/// How a session that `signet continue` opened relates to the one that it goes on from.
const CONTINUATION: &str = "continuation";
const MOST_PREDECESSORS: usize = 10;
const MOST_COMMANDS: u32 = 200;
const MOST_GOAL_CANDIDATES: u32 = 200;

/// Each list is in order of time. It is drawn from a session and from those that it continues.
#[derive(Debug, Default)]
pub struct WorkState {
    pub goal: String,
    pub corrections: Vec<String>,
    pub last_request: String,
    /// The agent's last words since that request.
    pub last_reply: String,
    pub plan: String,
    pub tasks: Vec<Task>,
    pub branch: Option<String>,
    pub files: Vec<String>,
    pub commits: Vec<String>,
    pub commands: Vec<(String, Status)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Succeeded,
    Failed,
    Unfinished,
}

pub fn work_state(store: &Store, session: &Session) -> Result<WorkState, StoreError> {
    store.read(|db| {
        let mut chain = vec![session.clone()];
        while chain.len() <= MOST_PREDECESSORS
            && let Some(earlier) = predecessor(db, &chain[0])?
        {
            chain.insert(0, earlier);
        }
        let mut state = WorkState::default();
        for session in &chain {
            state.add(db, session)?;
        }
        Ok(state)
    })
}

/// Notes that `new`, which may have yet to be captured, goes on from `earlier`.
pub fn note_continuation(store: &Store, new: &SessionId, earlier: &SessionId) -> Result<(), StoreError> {
    store.open()?.write(|db| log::link(db, new, earlier, CONTINUATION))
}

/// The session that `new` goes on from, if any.
pub fn continued_by(store: &Store, new: &SessionId) -> Result<Option<SessionId>, StoreError> {
    let sql = "SELECT parent FROM lineage WHERE child = ? AND relation = ?";
    store.read(|db| sql::row(db, sql, [&**new, CONTINUATION], |row| row.get(0)))
}

fn predecessor(db: &Connection, session: &Session) -> Result<Option<Session>, StoreError> {
    let is_predecessor = |(parent, relation): &(Session, String)| {
        relation == CONTINUATION && parent.project == session.project
    };
    Ok(read::parents(db, &session.id)?.into_iter().find(is_predecessor).map(|(parent, _)| parent))
}

fn subagents(db: &Connection, session: &Session) -> Result<Vec<Session>, StoreError> {
    let condition = "sessions.id IN (SELECT child FROM lineage WHERE parent = ? AND relation = 'subagent') ORDER BY ended";
    let mut subagents = read::such_that(db, condition, [&session.id])?;
    subagents.retain(|subagent| subagent.project == session.project);
    Ok(subagents)
}

/// An answer such as "The second" says nothing by itself.
fn with_questions(answer: String, before: &str) -> String {
    let questions: Vec<_> = before.lines().filter(|line| line.ends_with(['?', '？'])).collect();
    if questions.is_empty() { answer } else { format!("{answer} (in answer to: {})", questions.join(" ")) }
}

impl WorkState {
    /// Lays a later session over what is there.
    fn add(&mut self, db: &Connection, session: &Session) -> Result<(), StoreError> {
        let (recap, landmarks) = (&session.recap, Progress::of(db, &session.id)?.landmarks);
        // A turn may have been withdrawn, or have expired.
        let text_of = |number: u32, kind: TurnKind| -> Result<Option<String>, StoreError> {
            Ok(read::turn_numbered(db, session, number)?
                .filter(|turn| turn.kind == kind)
                .map(|turn| turn.text))
        };
        if self.goal.is_empty() {
            self.goal = first_request(db, session)?;
        }
        for number in &landmarks.corrections {
            let Some(said) = text_of(*number, TurnKind::User)? else { continue };
            let before = text_of(number.saturating_sub(1), TurnKind::Assistant)?.unwrap_or_default();
            self.corrections.push(with_questions(said, &before));
        }
        let last_request = match text_of(landmarks.last_request, TurnKind::User)? {
            Some(request) => request,
            // Release 0.1.0 noted none.
            None => match read::request_before(db, session, session.last_doc().turn_number())? {
                Some(request) => request.text,
                None => recap.last_request.clone(),
            },
        };
        if self.last_request.is_empty() || !is_filler(&last_request) {
            (self.last_request, self.last_reply) = (last_request, String::new());
        }
        match read::last_of_kinds(db, session, &[TurnKind::Assistant], 1)?.pop() {
            Some(reply) if reply.number > landmarks.last_request && reply.number != landmarks.plan => {
                self.last_reply = reply.text;
            }
            Some(_) => {}
            None => self.last_reply.clone_from(&session.outcome),
        }
        if let Some(plan) = text_of(landmarks.plan, TurnKind::Assistant)? {
            self.plan = plan;
        }
        if !recap.tasks.is_empty() {
            self.tasks.clone_from(&recap.tasks);
        }
        self.branch = recap.branch.clone().or(self.branch.take());
        for editor in subagents(db, session)?.iter().chain([session]) {
            self.files.retain(|file| !editor.recap.files.contains(file));
            self.files.extend(editor.recap.files.iter().cloned());
        }

        let kinds = [TurnKind::Command, TurnKind::FailedCommand];
        for command in read::last_of_kinds(db, session, &kinds, MOST_COMMANDS)?.into_iter().rev() {
            self.commits.extend(work::commits_of(&command).map(str::to_owned));
            let is_open = landmarks.open_calls.iter().any(|(_, number)| *number == command.number);
            let status = match command.kind {
                TurnKind::FailedCommand => Status::Failed,
                _ if is_open => Status::Unfinished,
                _ => Status::Succeeded,
            };
            self.commands.push((command.text, status));
        }
        Ok(())
    }
}

/// All of it, unless only its start is left.
fn first_request(db: &Connection, session: &Session) -> Result<String, StoreError> {
    let turns = read::turns_from(db, session, 0, MOST_GOAL_CANDIDATES)?;
    let is_real = |turn: &Turn| turn.kind == TurnKind::User && !is_filler(&turn.text);
    Ok(turns.into_iter().find(is_real).map_or_else(|| session.asked.clone(), |turn| turn.text))
}
