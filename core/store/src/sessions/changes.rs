//! The sessions that changed a file.

use std::cmp::Reverse;
use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;
use signet_harness::{Clock, text};

use super::{Session, TurnKind, read};
use crate::error::StoreError;
use crate::ids::SessionId;
use crate::index::{self, Corpus};
use crate::memory::Filter;
use crate::project::Project;
use crate::shelf::View;
use crate::store::Store;

/// In characters.
const LONGEST_REQUEST: usize = 300;
const MOST_REQUESTS: usize = 3;

/// One session's changes to a file.
#[derive(Debug, Serialize)]
pub struct FileChange {
    /// The session's.
    pub id: SessionId,
    pub session: SessionId,
    /// The harness.
    pub who: String,
    pub project: Option<Project>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Relative to the project.
    pub file: String,
    /// The last edit's time and number.
    pub created_at: Timestamp,
    pub turn: u32,
    /// The latest requests that led to an edit, one to a line.
    pub content: String,
}

impl FileChange {
    fn new(session: &Session, file: &str, at: Timestamp, turn: u32) -> Self {
        Self {
            id: session.id.clone(),
            session: session.id.clone(),
            who: session.harness.clone(),
            project: session.project.clone(),
            title: session.title.clone(),
            file: file.into(),
            created_at: at,
            turn,
            content: String::new(),
        }
    }

    pub fn line(&self, clock: &Clock) -> String {
        let Self { id, who, file, turn, .. } = self;
        let asked: Vec<_> = self.content.lines().collect();
        let asked = if asked.is_empty() { String::new() } else { format!("; asked: {}", asked.join(" | ")) };
        format!(
            "session: {id}; edited {file}{asked} ({}, turn {turn} in {who})",
            clock.show_date(self.created_at)
        )
    }
}

/// The latest first. `path` is relative to the project, and may be a folder, or only the end of a file's path.
pub fn changes_to(
    store: &Store,
    view: &View,
    filter: &Filter,
    path: &Path,
) -> Result<Vec<FileChange>, StoreError> {
    store.read(|db| {
        let shelves = view.shelves(db)?.for_sessions();
        let mut changes: Vec<FileChange> = Vec::new();
        for doc in index::holding(db, Corpus::Turns, &shelves, &path.to_string_lossy())?.into_iter().rev() {
            let Some((session, edit)) = read::turn_at(db, doc)? else { continue };
            let edited = Path::new(&edit.text);
            let is_wanted =
                edit.kind == TurnKind::Edit && (edited.starts_with(path) || edited.ends_with(path));
            if !is_wanted || !filter.admits_turn(&session.harness, edit.at) {
                continue;
            }
            if changes.last().is_none_or(|last| last.id != session.id) {
                changes.push(FileChange::new(&session, &edit.text, edit.at, edit.number));
            }
            if let Some(FileChange { content, .. }) = changes.last_mut()
                && content.lines().count() < MOST_REQUESTS
                && let Some(request) = read::request_before(db, &session, edit.number)?
            {
                let request = text::both_ends(&text::one_line(&request.text, usize::MAX), LONGEST_REQUEST);
                if content.lines().all(|line| line != request) {
                    *content = format!("{request}\n{content}").trim_end().into();
                }
            }
        }
        changes.sort_by_key(|change| Reverse(change.created_at));
        Ok(changes)
    })
}
