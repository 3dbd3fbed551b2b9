//! A session, and a turn of one.

use jiff::Timestamp;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::{Serialize, Serializer};
use serde_json::json;
use signet_harness::text;

use super::recap::Recap;
use crate::ids::{DocId, SessionId};
use crate::project::Project;

/// In characters.
pub(super) const DIGEST_WIDTH: usize = 600;
/// A transcript does not tell the two apart.
pub const CUT_OFF: &str = "cut off before its reply, or still running";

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
    #[serde(flatten)]
    pub recap: Recap,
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
            recap: Recap::default(),
        }
    }

    /// Where things stand, on one line whose parts have at most half of `width` characters each.
    pub fn digest(&self, width: usize) -> String {
        let (recap, width) = (&self.recap, width / 2);
        let last_request = text::both_ends(&recap.last_request, width);
        let first_request = text::one_line(&self.asked, width);
        let (title, asked, last_asked) = match self.title.as_deref() {
            Some(title) if last_request.is_empty() => (title, first_request, last_request),
            Some(title) => (title, String::new(), last_request),
            None if recap.has_earlier_request || last_request.is_empty() => ("", first_request, last_request),
            None => ("", last_request, String::new()),
        };
        let ending = if recap.is_cut_off { CUT_OFF } else { &self.outcome };
        labelled([
            ("Title", text::one_line(title, width)),
            ("Asked", asked),
            ("Last asked", last_asked),
            ("Ended", text::one_line(ending, width)),
            ("Branch", recap.branch.clone().unwrap_or_default()),
            ("Files", recap.listed_files(width)),
        ])
    }

    pub(super) fn last_doc(&self) -> DocId {
        *self.doc.turns().end()
    }
}

/// The parts that have any text.
pub(super) fn labelled<const PARTS: usize>(parts: [(&str, String); PARTS]) -> String {
    let parts = parts.iter().filter(|(_, text)| !text.is_empty());
    parts.map(|(label, text)| format!("{label}: {text}")).collect::<Vec<_>>().join(" | ")
}

#[derive(Debug, Clone, PartialEq)]
pub struct Turn {
    /// Its place in the session, from 1.
    pub number: u32,
    pub kind: TurnKind,
    pub at: Timestamp,
    pub text: String,
}

impl Serialize for Turn {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { number, kind, at, text } = self;
        let mut turn = json!({"number": number, "kind": kind.public_name(), "at": at, "text": text});
        if kind.is_command() {
            turn["failed"] = (*kind == TurnKind::FailedCommand).into();
        }
        turn.serialize(serializer)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TurnKind {
    User,
    Assistant,
    /// The end of a compacted stretch. Its text is the harness's summary, or else a digest.
    Compaction,
    /// A summary of the whole session, which came with an import.
    Summary,
    /// Taken back by a rewind. It stays in the transcript, and out of the index and the digests.
    Withdrawn,
    /// A shell command of the agent's, on one line, with the commits that it made.
    Command,
    FailedCommand,
    /// The path of a file that the agent edited, relative to the project.
    Edit,
}

impl TurnKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Assistant => "assistant",
            Self::Compaction => "compaction",
            Self::Summary => "summary",
            Self::Withdrawn => "withdrawn",
            Self::Command => "command",
            Self::FailedCommand => "failed command",
            Self::Edit => "edit",
        }
    }

    /// In JSON, whether a command failed is a field of its own.
    pub fn public_name(self) -> &'static str {
        if self.is_command() { Self::Command.name() } else { self.name() }
    }

    pub fn is_command(self) -> bool {
        matches!(self, Self::Command | Self::FailedCommand)
    }

    pub fn is_work(self) -> bool {
        self.is_command() || self == Self::Edit
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        [
            Self::User,
            Self::Assistant,
            Self::Compaction,
            Self::Summary,
            Self::Withdrawn,
            Self::Command,
            Self::FailedCommand,
            Self::Edit,
        ]
        .into_iter()
        .find(|kind| kind.name() == name)
    }

    /// Whether it counts among a session's turns.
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
