//! A conversation as a connector hands it over.

use std::path::PathBuf;

use jiff::Timestamp;

#[derive(Debug, Clone)]
pub enum Transcript {
    /// An append-only JSON Lines file. It is read from where the last capture stopped, and each whole
    /// line goes to [`Connector::transcript_line`](super::Connector::transcript_line).
    File {
        path: PathBuf,
        /// What the payload knows that the file may not hold: a parent, or a last reply that is yet to
        /// be written. An unkeyed turn here is the same turn as the file's next one with that text.
        extra: Vec<Entry>,
    },
    /// Entries in order, of which any may have been handed over before.
    Entries(Vec<Entry>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    /// The same each time this entry is handed over, and in a fork that repeats it; unique otherwise
    /// among all of the harness's sessions.
    pub key: Option<String>,
    pub at: Option<Timestamp>,
    pub kind: EntryKind,
}

#[derive(Debug, Clone, PartialEq)]
pub enum EntryKind {
    /// What someone said, without tool output or anything that the harness injected.
    Turn { speaker: Speaker, text: String },
    /// All before this was compacted. The summary is the harness's own, where it wrote a real one.
    Compaction { summary: Option<String> },
    /// The session came from another, named by the harness's id.
    Parent { session: String, relation: Relation },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    User,
    Assistant,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Fork,
    Subagent,
}
