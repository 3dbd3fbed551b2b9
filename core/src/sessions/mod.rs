//! Captured conversations: their turns, their summaries, and how they descend from each other.

mod capture;
mod clean;
mod erase;
mod expand;
mod expiry;
mod log;
pub(crate) mod markdown;
mod off_record;
mod read;
pub(crate) mod rebuild;
mod tail;

use jiff::Timestamp;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::Serialize;

pub use capture::{Past, import};
pub(crate) use capture::{capture, skip};
pub use clean::without_injections;
pub(crate) use erase::{erase_rows, forget, remove_files, scrub};
pub use expand::{Excerpt, Expansion, Node, Position, expand};
pub use expiry::Expiry;
pub use off_record::{Consent, Notes};
pub(crate) use read::{active, at, latest, turn_at};
pub use read::{get, list, recent_turns, turns};

use crate::store::StoreError;
use crate::{Hint, files};

/// A session's turns take the numbers after its own, up to the next session's.
const SPAN: i64 = 1 << 20;

/// The `doc` of the session that a turn belongs to.
pub(crate) fn of_turn(doc: i64) -> i64 {
    doc & !(SPAN - 1)
}

/// Signet's id for a harness's session. It is known before the session is captured, so that a memory or
/// a child can name it.
pub fn id_of(harness: &str, key: &str) -> String {
    format!("s{:.11}", files::digest(format!("{harness}\0{key}").as_bytes()))
}

/// An id from elsewhere stays, since old notes may cite it, unless it could not name a file.
pub fn kept_id(old: String) -> String {
    let is_plain =
        (1..=64).contains(&old.len()) && old.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if is_plain { old } else { id_of("", &old) }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Session {
    #[serde(skip)]
    doc: i64,
    pub id: String,
    pub harness: String,
    /// The harness's own id.
    pub key: String,
    pub project: Option<String>,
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
    /// What was asked and how it ended, in at most about `width` characters.
    pub fn digest(&self, width: usize) -> String {
        digest(&self.asked, &self.outcome, width)
    }

    fn last_doc(&self) -> i64 {
        self.doc + SPAN - 1
    }
}

fn digest(asked: &str, outcome: &str, width: usize) -> String {
    let parts = [("Asked", asked), ("Ended", outcome)].into_iter().filter(|(_, said)| !said.is_empty());
    let parts: Vec<_> =
        parts.map(|(label, said)| format!("{label}: {}", crate::text::one_line(said, width / 2))).collect();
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
}

impl TurnKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Assistant => "assistant",
            Self::Compaction => "compaction",
            Self::Summary => "summary",
        }
    }

    fn named(name: &str) -> Option<Self> {
        [Self::User, Self::Assistant, Self::Compaction, Self::Summary]
            .into_iter()
            .find(|kind| kind.name() == name)
    }

    fn is_speech(self) -> bool {
        matches!(self, Self::User | Self::Assistant)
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

#[derive(Debug, thiserror::Error)]
pub enum SessionError {
    #[error("there is no session `{0}` here")]
    NotFound(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Hint for SessionError {
    fn hint(&self) -> Option<String> {
        match self {
            Self::NotFound(_) => {
                Some("`signet session list` shows ids, and `--all-projects` reaches other projects".into())
            }
            Self::Store(error) => error.hint(),
        }
    }
}
