//! What a harness has kept of the past: its sessions, and its own memory.

use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde_json::Value;

use crate::row;
use crate::transcript::{Entry, EntryKind, Relation};

/// Reads containers for a connector, which so needs no library for them. It changes nothing.
pub trait Archive {
    /// The first line of a file, be it compressed or not, for which `wanted` holds.
    fn find_line(&self, file: &Path, wanted: &dyn Fn(&str) -> bool) -> io::Result<Option<String>>;

    /// The rows of a query on an SQLite file, each as an object.
    fn query(&self, database: &Path, sql: &str) -> io::Result<Vec<Value>>;
}

/// A harness's past sessions. A file that cannot be read costs no other.
#[derive(Debug, Default)]
pub struct History {
    pub sessions: Vec<PastSession>,
    /// A sentence for each file that was passed over.
    pub faults: Vec<String>,
}

impl History {
    /// Adds what reading `file` gave.
    pub fn add(&mut self, file: &Path, read: io::Result<impl IntoIterator<Item = PastSession>>) {
        match read {
            Ok(sessions) => self.sessions.extend(sessions),
            Err(error) => self.faults.push(format!("`{}` cannot be read: {error}", file.display())),
        }
    }
}

/// For a file in which no row says whose session it is. That is a fault if it looks like a conversation.
pub fn no_session_in(file: &Path, archive: &dyn Archive) -> io::Result<Option<PastSession>> {
    match archive.find_line(file, &row::names_a_speaker)? {
        Some(_) => Err(io::Error::other("it has a conversation in a form that Signet does not know")),
        None => Ok(None),
    }
}

#[derive(Debug, Clone)]
pub struct PastSession {
    /// The id that the harness's hooks report for it.
    pub key: String,
    /// What the harness resumes it by, if not its key.
    pub name: Option<String>,
    pub records: Records,
    /// Where it started.
    pub cwd: PathBuf,
    /// The address of the repository that was there then, and any commit of it.
    pub remote: Option<String>,
    pub commit: Option<String>,
    /// The time of its first message, which a fork shares with its original.
    pub began: Option<Timestamp>,
    /// When its file or its row was made, and when that last changed.
    pub created: Timestamp,
    pub changed: Timestamp,
    /// What the records do not say: a parent, or a title.
    pub extra: Vec<Entry>,
    /// Up to this time its records are copies from another harness.
    pub copied_until: Option<Timestamp>,
    /// Others than the owner may have spoken in it.
    pub is_shared: bool,
}

impl PastSession {
    pub fn new(key: &str, records: Records, cwd: &str, created: Timestamp, changed: Timestamp) -> Self {
        Self {
            key: key.into(),
            name: None,
            records,
            cwd: cwd.into(),
            remote: None,
            commit: None,
            began: None,
            created,
            changed,
            extra: Vec::new(),
            copied_until: None,
            is_shared: false,
        }
    }

    /// The harness's id for the session that this one came from, and how.
    pub fn parent(&self) -> Option<(&str, Relation)> {
        self.extra.iter().find_map(|entry| match &entry.kind {
            EntryKind::Parent { session, relation } => Some((session.as_str(), *relation)),
            _ => None,
        })
    }

    /// One that has a file to itself.
    pub fn in_file(key: &str, file: &Path, cwd: &str) -> io::Result<Self> {
        let metadata = fs_err::metadata(file)?;
        let changed = Timestamp::try_from(metadata.modified()?).unwrap_or_default();
        let created = metadata.created().ok().and_then(|time| time.try_into().ok()).unwrap_or(changed);
        Ok(Self::new(key, Records::File(file.into()), cwd, created, changed))
    }
}

/// Where a session's records lie. Each goes to [`Connector::read_record`](crate::Connector::read_record).
#[derive(Debug, Clone)]
pub enum Records {
    /// One to a line. The file may be compressed, if its name ends in `.gz` or `.zst`.
    File(PathBuf),
    /// The query takes the session's key. Each row is a record as text, or a blob of lines in zstd.
    Rows { database: PathBuf, sql: &'static str },
}

/// A folder in which a harness keeps what it remembers of one project.
#[derive(Debug, Clone, Default)]
pub struct OwnMemory {
    /// The folders that the harness would file there. Unless all are one project, that is uncertain.
    pub projects: Vec<PathBuf>,
    pub notes: Vec<Note>,
}

#[derive(Debug, Clone)]
pub struct Note {
    pub file: PathBuf,
    /// It stays the same when the note is edited.
    pub name: String,
    pub text: String,
    pub kind: Option<String>,
    /// The harness's id for the session that wrote it.
    pub session: Option<String>,
    pub changed: Timestamp,
}
