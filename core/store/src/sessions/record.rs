//! A session, and a turn of one.

use jiff::Timestamp;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::Serialize;
use signet_harness::text;

use crate::ids::{DocId, SessionId};
use crate::project::Project;

/// In characters.
pub(super) const DIGEST_WIDTH: usize = 600;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Session {
    #[serde(skip)]
    pub(crate) doc: DocId,
    pub id: SessionId,
    pub harness: String,
    /// The harness's own id.
    pub key: String,
    /// What the user or the harness named it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub project: Option<Project>,
    pub agent: Option<String>,
    pub started: Timestamp,
    pub ended: Timestamp,
    /// How many are kept of what the user and the assistant said.
    pub turns: u32,
    /// The start of the first request.
    pub asked: String,
    /// The start of the last reply.
    pub outcome: String,
}

impl Session {
    /// One in which nothing has been said, and which has no row yet.
    pub(super) fn new(id: SessionId, harness: String, key: String, at: Timestamp) -> Self {
        Self {
            doc: DocId::default(),
            id,
            harness,
            key,
            title: None,
            project: None,
            agent: None,
            started: at,
            ended: at,
            turns: 0,
            asked: String::new(),
            outcome: String::new(),
        }
    }

    /// What was asked and how it ended, in at most about `width` characters.
    pub fn digest(&self, width: usize) -> String {
        digest(&self.asked, &self.outcome, width)
    }

    pub(super) fn last_doc(&self) -> DocId {
        *self.doc.turns().end()
    }
}

pub(super) fn digest(asked: &str, outcome: &str, width: usize) -> String {
    let parts = [("Asked", asked), ("Ended", outcome)].into_iter().filter(|(_, said)| !said.is_empty());
    let parts: Vec<_> =
        parts.map(|(label, said)| format!("{label}: {}", text::one_line(said, width / 2))).collect();
    parts.join(" | ")
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Turn {
    /// Its place in the session, from 1.
    pub number: u32,
    pub kind: TurnKind,
    pub at: Timestamp,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TurnKind {
    User,
    Assistant,
    /// The end of a compacted stretch. Its text is the harness's summary, or else a digest.
    Compaction,
    /// A summary of the whole session, which came with an import.
    Summary,
    /// Taken back by a rewind. It stays in the transcript, and out of the index and the digests.
    Withdrawn,
}

impl TurnKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Assistant => "assistant",
            Self::Compaction => "compaction",
            Self::Summary => "summary",
            Self::Withdrawn => "withdrawn",
        }
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        [Self::User, Self::Assistant, Self::Compaction, Self::Summary, Self::Withdrawn]
            .into_iter()
            .find(|kind| kind.name() == name)
    }

    /// Whether it counts among a session's turns, and expires with them.
    pub(super) fn is_speech(self) -> bool {
        matches!(self, Self::User | Self::Assistant | Self::Withdrawn)
    }
}

impl ToSql for TurnKind {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        self.name().to_sql(assign)
    }
}

impl FromSql for TurnKind {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Self::named(value.as_str()?).ok_or(FromSqlError::InvalidType)
    }
}
