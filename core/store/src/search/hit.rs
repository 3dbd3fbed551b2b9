//! One result of a search.

use jiff::Timestamp;
use serde::Serialize;
use signet_harness::{Clock, text};

use crate::ids::SessionId;
use crate::index::terms;
use crate::memory::Memory;
use crate::project::Project;
use crate::sessions::{Session, Turn};

/// Of a longer query only the start is used.
pub(super) const LONGEST_QUERY: usize = 20_000;

/// A memory, or something said in a session.
#[derive(Debug, Clone, Serialize)]
pub struct Hit {
    /// The memory's id, or the session's.
    pub id: String,
    pub content: String,
    /// How well it answers the query, from 0 to 1.
    pub score: f32,
    /// A memory's type, or `user`, `assistant`, `compaction`, `summary`, `command` or `edit`.
    #[serde(rename = "type")]
    pub kind: String,
    pub tags: Vec<String>,
    pub pinned: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub mirrored: bool,
    pub who: String,
    pub project: Option<Project>,
    pub created_at: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub importance: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<SessionId>,
    /// The turn's number in its session; a memory has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<u32>,
}

impl Hit {
    pub(super) fn of_memory(memory: Memory, score: f32) -> Self {
        let Memory { id, content, kind, tags, pinned, who, project, created_at, importance, session, .. } =
            memory;
        let importance = Some(importance);
        let mirrored = memory.mirrored;
        Self {
            id: id.to_string(),
            content,
            score,
            kind,
            tags,
            pinned,
            mirrored,
            who,
            project,
            created_at,
            importance,
            session,
            turn: None,
        }
    }

    pub(super) fn of_turn(session: Session, turn: Turn, score: f32) -> Self {
        Self {
            id: session.id.to_string(),
            content: turn.text,
            score,
            kind: turn.kind.public_name().into(),
            tags: Vec::new(),
            pinned: false,
            mirrored: false,
            who: session.harness,
            project: session.project,
            created_at: turn.at,
            importance: None,
            session: Some(session.id),
            turn: Some(turn.number),
        }
    }

    /// The hit on one line, with at most `width` characters of its content from where `query` matches best.
    pub fn line(&self, clock: &Clock, query: &str, width: usize) -> String {
        let mut about = vec![self.kind.clone(), clock.show_date(self.created_at)];
        about.extend(self.turn.map(|turn| format!("turn {turn} in {}", self.who)));
        if self.mirrored {
            about.push(format!("from the memory of {}", self.who));
        }
        about.extend(self.tags.iter().map(|tag| format!("#{tag}")));
        // A pin is marked ahead of all text, where no other memory can imitate it.
        let label = match self.turn {
            Some(_) => "session",
            None if self.pinned => "pinned, id",
            None => "id",
        };
        let excerpt = self.excerpt(query, width);
        format!("[{:.0}%] {label}: {}; {excerpt} ({})", self.score * 100.0, self.id, about.join(", "))
    }

    /// At most `width` characters of its content on one line, from where `query` matches best.
    pub fn excerpt(&self, query: &str, width: usize) -> String {
        let content = &self.content;
        if text::chars(content) <= width {
            return text::one_line(content, width);
        }
        let wanted = terms::of_query(text::cut(query, LONGEST_QUERY));
        let matches =
            |sentence: &str| terms::of_document(sentence).iter().filter(|term| wanted.contains(term)).count();
        let (mut start, mut best) = (0, (0, 0));
        for sentence in content.split_inclusive(['\n', '.', '。']) {
            best = std::cmp::max_by_key((start, matches(sentence)), best, |(_, matches)| *matches);
            start += sentence.len();
        }
        let rest = text::one_line(&content[best.0..], width);
        if best.0 == 0 { rest } else { format!("…{rest}") }
    }
}
