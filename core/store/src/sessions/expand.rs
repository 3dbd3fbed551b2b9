//! A session as a node among others. Each compacted stretch is a child, named `SESSION.TURN` after the
//! turn that closes it.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use rusqlite::Connection;
use serde::Serialize;
use signet_harness::{Task, text};

use super::{Recap, Session, SessionError, Turn, TurnKind, read};
use crate::error::StoreError;
use crate::ids::MemoryId;
use crate::memory;
use crate::project::Project;
use crate::shelf::View;
use crate::store::Store;

const MOST_LINKS: u32 = 25;
const LONGEST_SUMMARY: usize = 6_000;
const LONGEST_LINK: usize = 240;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Expansion {
    pub node: Node,
    pub parents: Vec<Node>,
    pub children: Vec<Node>,
    pub linked_memories: Vec<LinkedMemory>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<Excerpt>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    pub id: String,
    /// `session`; or for a child `compaction`, `fork`, `subagent`, `continuation` or `part`.
    pub kind: String,
    pub harness: String,
    pub session_key: String,
    pub project: Option<Project>,
    pub earliest_at: Timestamp,
    pub latest_at: Timestamp,
    pub content: String,
    /// The work, for a session that is itself expanded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tasks: Vec<Task>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LinkedMemory {
    pub id: MemoryId,
    pub content: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub created_at: Timestamp,
}

/// A page of a transcript.
#[derive(Debug, Serialize)]
pub struct Excerpt {
    pub content: String,
    /// Where the next page starts, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

/// A turn, and a number of characters into it: `12`, or `12+4000`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Position {
    turn: u32,
    skip: usize,
}

impl FromStr for Position {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (turn, skip) = text.split_once('+').unwrap_or((text, "0"));
        Ok(Self { turn: turn.trim().parse()?, skip: skip.trim().parse()? })
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.skip {
            0 => write!(f, "{}", self.turn),
            skip => write!(f, "{}+{skip}", self.turn),
        }
    }
}

impl Node {
    pub(crate) fn of_session(
        db: &Connection,
        session: &Session,
        kind: &str,
        width: usize,
    ) -> Result<Self, StoreError> {
        Ok(Self::new(session, kind, &read::summary(db, session)?, width))
    }

    fn of_stretch(session: &Session, end: &Turn, width: usize) -> Self {
        let node = Self::new(session, end.kind.name(), &end.text, width);
        Self { id: format!("{}.{}", session.id, end.number), latest_at: end.at, ..node }
    }

    fn new(session: &Session, kind: &str, content: &str, width: usize) -> Self {
        Self {
            id: session.id.to_string(),
            kind: kind.into(),
            harness: session.harness.clone(),
            session_key: session.key.clone(),
            project: session.project.clone(),
            earliest_at: session.started,
            latest_at: session.ended,
            content: text::cut_units(content, width, "…"),
            branch: None,
            files: Vec::new(),
            tasks: Vec::new(),
        }
    }
}

/// The node `id` with its neighbours, and a page of so many characters of its transcript if one is asked for.
pub fn expand(
    store: &Store,
    view: &View,
    id: &str,
    page: Option<(Position, usize)>,
) -> Result<Expansion, SessionError> {
    let stretch = id.rsplit_once('.').and_then(|(session, end)| Some((session, end.parse::<u32>().ok()?)));
    let session = read::get(store, view, stretch.map_or(id, |(session, _)| session))?;
    store.open()?.read(|db| {
        let shelves = view.shelves(db)?;
        let is_visible = |(relative, _): &(Session, String)| shelves.for_sessions().hold(relative.doc);
        let (node, parents, children, turns) = match stretch {
            None => {
                let ends = read::summaries(db, &session, u32::MAX, MOST_LINKS)?;
                let ends = ends.iter().filter(|end| end.kind == TurnKind::Compaction);
                let mut children: Vec<_> =
                    ends.map(|end| Node::of_stretch(&session, end, LONGEST_LINK)).collect();
                for (child, relation) in read::children(db, &session.id)?.into_iter().filter(is_visible) {
                    children.push(Node::of_session(db, &child, &relation, LONGEST_LINK)?);
                }
                let mut parents = Vec::new();
                for (parent, _) in read::parents(db, &session.id)?.into_iter().filter(is_visible) {
                    parents.push(Node::of_session(db, &parent, "session", LONGEST_LINK)?);
                }
                let node = Node::of_session(db, &session, "session", LONGEST_SUMMARY)?;
                let Recap { branch, files, tasks, .. } = session.recap.clone();
                (Node { branch, files, tasks, ..node }, parents, children, (1, u32::MAX))
            }
            Some((_, number)) => {
                let mut ends = read::summaries(db, &session, number, 2)?;
                let end = ends
                    .pop()
                    .filter(|end| end.number == number)
                    .ok_or_else(|| SessionError::NotFound(id.into()))?;
                let parent = Node::of_session(db, &session, "session", LONGEST_LINK)?;
                let first = ends.pop().map_or(1, |before| before.number + 1);
                (Node::of_stretch(&session, &end, LONGEST_SUMMARY), vec![parent], Vec::new(), (first, number))
            }
        };
        let linked = memory::of_session(db, &shelves, &session.id, MOST_LINKS)?.into_iter().map(|memory| {
            LinkedMemory {
                content: text::one_line(&memory.content, LONGEST_LINK),
                id: memory.id,
                kind: memory.kind,
                created_at: memory.created_at,
            }
        });
        let transcript = page.map(|(from, room)| excerpt(db, &session, turns, from, room)).transpose()?;
        Ok(Expansion { node, parents, children, linked_memories: linked.collect(), transcript })
    })
}

fn excerpt(
    db: &Connection,
    session: &Session,
    (first, last): (u32, u32),
    mut at: Position,
    mut room: usize,
) -> Result<Excerpt, StoreError> {
    let mut lines = Vec::new();
    at.turn = at.turn.max(first);
    while let Some(turn) = read::turns_from(db, session, at.turn, 1)?.pop().filter(|turn| turn.number <= last)
    {
        if turn.kind == TurnKind::Withdrawn {
            at = Position { turn: turn.number + 1, skip: 0 };
            continue;
        }
        let label = format!("[{}] {}: ", turn.number, turn.kind.name());
        let (rest, fitting) =
            (text::chars(&turn.text).saturating_sub(at.skip), room.saturating_sub(label.len() + 1));
        // A turn is split only if it has a page to itself.
        let taken = if rest <= fitting || lines.is_empty() { rest.min(fitting) } else { 0 };
        if taken > 0 {
            lines.push(label + &turn.text.chars().skip(at.skip).take(taken).collect::<String>());
        }
        if taken < rest {
            let next = Position { turn: turn.number, skip: at.skip + taken };
            return Ok(Excerpt { content: lines.join("\n"), next: Some(next.to_string()) });
        }
        (at, room) = (Position { turn: turn.number + 1, skip: 0 }, fitting - taken);
    }
    Ok(Excerpt { content: lines.join("\n"), next: None })
}
