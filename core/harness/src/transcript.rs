//! A conversation as a connector hands it over.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::Deserialize;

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

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    /// The same each time this entry is handed over, and in a fork that repeats it; unique otherwise
    /// among all of the harness's sessions.
    pub key: Option<String>,
    pub at: Option<Timestamp>,
    pub kind: EntryKind,
}

impl Entry {
    /// `None` if nothing was said.
    pub fn message(speaker: Speaker, text: String) -> Option<Self> {
        if text.trim().is_empty() { None } else { Some(Self::of(EntryKind::Message { speaker, text })) }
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

    fn of(kind: EntryKind) -> Self {
        Self { key: None, at: None, kind }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum EntryKind {
    /// What someone said, without tool output or anything that the harness injected.
    Message { speaker: Speaker, text: String },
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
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

/// A message's content as model APIs shape it, and so as transcripts hold it.
#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum Content {
    Text(String),
    Blocks(Vec<ContentBlock>),
}

#[derive(Debug, Deserialize)]
pub struct ContentBlock {
    r#type: String,
    text: Option<String>,
}

impl Content {
    /// The text, without tool calls, their results, thinking or images.
    pub fn text(self) -> String {
        self.text_where(|_| true)
    }

    /// The blocks of text that `keep` accepts.
    pub fn text_where(self, keep: impl Fn(&str) -> bool) -> String {
        let mut texts = match self {
            Self::Text(text) => vec![text],
            Self::Blocks(blocks) => {
                let is_text = |block: &ContentBlock| block.r#type.eq_ignore_ascii_case("text");
                blocks.into_iter().filter(is_text).filter_map(|block| block.text).collect()
            }
        };
        texts.retain(|text| keep(text));
        texts.join("\n")
    }
}
