//! A conversation as a connector hands it over.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::files;
use crate::work::Work;

#[derive(Debug, Clone)]
pub enum Transcript {
    /// An append-only JSON Lines file. It is read from where the last capture stopped, and each whole
    /// line goes to [`Connector::read_record`](crate::Connector::read_record).
    File {
        path: PathBuf,
        /// What the payload knows that the file may not hold: a parent, or a last reply that is yet to
        /// be written. An unkeyed turn here is the same turn as the file's next one with that text.
        extra: Vec<Entry>,
    },
    /// Entries in order, of which any may have been handed over before.
    Entries(Vec<Entry>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The same each time this entry is handed over, and in a fork that repeats it; unique otherwise
    /// among all of the harness's sessions.
    pub key: Option<String>,
    /// The key that it had if the harness has since rewritten its history in another format.
    pub former_key: Option<String>,
    pub at: Option<Timestamp>,
    pub kind: EntryKind,
}

impl Entry {
    /// `None` if nothing was said.
    pub fn message(speaker: Speaker, text: String) -> Option<Self> {
        if text.trim().is_empty() { None } else { Some(Self::of(EntryKind::Message { speaker, text })) }
    }

    /// `None` if nothing was said.
    pub fn interjection(text: String) -> Option<Self> {
        if text.trim().is_empty() { None } else { Some(Self::of(EntryKind::Interjection { text })) }
    }

    pub fn command(text: String) -> Self {
        Self::of(EntryKind::Command { text })
    }

    /// `None` if it is empty.
    pub fn title(by: Namer, text: &str) -> Option<Self> {
        if text.trim().is_empty() { None } else { Some(Self::of(EntryKind::Title { by, text: text.into() })) }
    }

    /// `None` if it is empty.
    pub fn plan(text: String) -> Option<Self> {
        if text.trim().is_empty() { None } else { Some(Self::of(EntryKind::Plan { text })) }
    }

    pub fn work(work: Work) -> Self {
        Self::of(EntryKind::Work(work))
    }

    pub fn provenance(provenance: Provenance) -> Self {
        Self::of(EntryKind::Provenance(provenance))
    }

    pub fn step() -> Self {
        Self::of(EntryKind::Step { after: None })
    }

    /// `row` is empty at the root of the tree.
    pub fn step_after(row: &str) -> Self {
        Self::of(EntryKind::Step { after: Some(row.into()) })
    }

    pub fn rewind(rewind: Rewind) -> Self {
        Self::of(EntryKind::Rewind(rewind))
    }

    pub fn unread() -> Self {
        Self::of(EntryKind::Unread)
    }

    pub fn compaction(summary: Option<String>) -> Self {
        Self::of(EntryKind::Compaction { summary: summary.filter(|text| !text.trim().is_empty()) })
    }

    pub fn parent(session: String, relation: Relation) -> Self {
        Self::of(EntryKind::Parent { session, relation })
    }

    pub fn known_as(self, key: Option<String>, at: Option<Timestamp>) -> Self {
        Self { key, at, ..self }
    }

    /// For a further entry from the row with this key.
    pub fn part_of(self, key: Option<&str>, part: &str, at: Option<Timestamp>) -> Self {
        self.known_as(key.map(|key| format!("{key}:{part}")), at)
    }

    /// For a harness whose forks give their copies new ids, if any, and keep their times. The keys are in stores,
    /// and so never change.
    pub fn known_by_time(self, milliseconds: i64) -> Self {
        let (kind, words) = match &self.kind {
            EntryKind::Message { speaker: Speaker::User, text } | EntryKind::Command { text } => {
                (0, text.clone())
            }
            EntryKind::Message { speaker: Speaker::Assistant, text } | EntryKind::Plan { text } => {
                (1, text.clone())
            }
            EntryKind::Compaction { summary } => (2, summary.clone().unwrap_or_default()),
            EntryKind::Interjection { text } => (3, text.clone()),
            EntryKind::Work(work) => (6, serde_json::to_string(work).unwrap_or_default()),
            _ => (5, String::new()),
        };
        let key = format!("{milliseconds}:{kind}:{:.16}", files::sha256(words.as_bytes()));
        self.known_as(Some(key), Timestamp::from_millisecond(milliseconds).ok())
    }

    fn of(kind: EntryKind) -> Self {
        Self { key: None, former_key: None, at: None, kind }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum EntryKind {
    /// What someone said, without tool output or anything that the harness injected.
    Message { speaker: Speaker, text: String },
    /// What the user typed while a turn ran: an answer, a reason for refusing, or a message. It is off the
    /// record if that turn is.
    Interjection { text: String },
    /// A slash command with its arguments. The prompt hook runs for some commands only.
    Command { text: String },
    /// A plan that the agent put to the user.
    Plan { text: String },
    /// It needs a key, unless it is an outcome or a branch.
    Work(Work),
    /// Whose the entries are that follow, up to the next such mark.
    Provenance(Provenance),
    /// All before this was compacted. The summary is the harness's own, where it wrote a real one.
    Compaction { summary: Option<String> },
    /// The session came from another, named by the harness's id.
    Parent { session: String, relation: Relation },
    /// The session's name.
    Title { by: Namer, text: String },
    /// A place to which the user can rewind, handed over before what was said there. Where history is a tree,
    /// `after` names the row that it follows, and a second step after one row rewinds to the first. It needs
    /// a key.
    Step { after: Option<String> },
    /// The user took back some of the conversation.
    Rewind(Rewind),
    /// A row that looks like conversation and gave none. A transcript with nothing better is a fault.
    Unread,
}

impl EntryKind {
    pub fn is_speech(&self) -> bool {
        matches!(
            self,
            Self::Message { .. } | Self::Interjection { .. } | Self::Command { .. } | Self::Plan { .. }
        )
    }

    /// What a person or a model wrote, and so must be redacted.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Message { text, .. }
            | Self::Interjection { text }
            | Self::Command { text }
            | Self::Plan { text }
            | Self::Title { text, .. } => vec![text],
            Self::Compaction { summary } => Vec::from_iter(summary),
            Self::Work(work) => work.texts_mut(),
            Self::Parent { .. }
            | Self::Provenance(_)
            | Self::Step { .. }
            | Self::Rewind(_)
            | Self::Unread => Vec::new(),
        }
    }
}

/// A transcript starts as the user's own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Provenance {
    #[default]
    Own,
    /// The user's own, unless the session is [shared](crate::PastSession::is_shared).
    Unvouched,
    /// Those that repeat the words of a parent are copies under new keys.
    Forked,
    /// A job of the harness's, or a copy from another harness. It is left out.
    Foreign,
    /// It is left out, and so are the harness's summaries from then on.
    Guest,
}

impl Provenance {
    /// Follows the marks through a transcript, and tells whether the next entry is kept.
    pub fn admits(&mut self, entry: &EntryKind) -> bool {
        match entry {
            EntryKind::Provenance(marked) => {
                *self = *marked;
                true
            }
            EntryKind::Parent { .. } | EntryKind::Title { .. } | EntryKind::Compaction { .. } => true,
            _ => !matches!(self, Self::Foreign | Self::Guest),
        }
    }
}

/// Who named a session. The harness's title never replaces the user's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Namer {
    User,
    Harness,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rewind {
    /// So many of the last steps. The entry needs a key.
    Steps(usize),
    /// All that was said after the one time and before the other.
    Between(Timestamp, Timestamp),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Speaker {
    User,
    Assistant,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    Fork,
    Subagent,
}

impl Relation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Fork => "fork",
            Self::Subagent => "subagent",
        }
    }
}
