//! How far a session's transcript has been read, and ours written.

use jiff::Timestamp;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use signet_harness::Provenance;

use super::steps::Steps;
use super::tail::Cursor;
use crate::error::StoreError;
use crate::ids::SessionId;
use crate::sql::{self, Json};

/// What a capture leaves for the next one.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Progress {
    pub read: Cursor,
    pub written: Written,
    /// The last turn came ahead of the harness's file, which will repeat it.
    pub last_is_provisional: bool,
    /// Some of its turns have expired, and the rest are about to.
    pub is_expiring: bool,
    /// Its age counts from here, because the clock was behind when it was captured.
    pub kept_since: Option<Timestamp>,
    /// After a merge: the shelf under which its entries are marked as captured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_shelf: Option<i64>,
    /// When it ended as it last came from another machine. Its turns until then have no marks here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub synced_until: Option<Timestamp>,
    /// The first request since the last compaction.
    pub stretch_asked: String,
    /// The last reply since then.
    pub stretch_outcome: String,
    #[serde(skip_serializing_if = "Steps::is_empty")]
    pub steps: Steps,
    /// Queries read it by this name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub title_is_users: bool,
    /// Whose the entries are at which reading stopped.
    pub provenance: Provenance,
    pub landmarks: Landmarks,
}

/// The numbers of the turns that stand out. Zero is none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Landmarks {
    pub last_request: u32,
    pub plan: u32,
    /// The turn that was next when the tasks last changed.
    pub tasks: u32,
    /// The latest of the user's refusals, answers and messages during a turn.
    pub corrections: Vec<u32>,
    /// The work whose outcome is yet to come, after the fingerprint of its call.
    pub open_calls: Vec<(i64, u32)>,
}

impl Landmarks {
    /// They are saved after every turn, so the lists must stay small.
    const MOST: usize = 30;

    pub fn trim(&mut self) {
        self.corrections.drain(..self.corrections.len().saturating_sub(Self::MOST));
        self.open_calls.drain(..self.open_calls.len().saturating_sub(Self::MOST));
    }

    pub fn numbers(&mut self) -> impl Iterator<Item = &mut u32> {
        let calls = self.open_calls.iter_mut().map(|(_, turn)| turn);
        [&mut self.last_request, &mut self.plan].into_iter().chain(&mut self.corrections).chain(calls)
    }
}

impl Progress {
    /// The number of the last turn that is known to have been stored and written to the file.
    pub fn last_stored(&self) -> u32 {
        self.written.through_turn + u32::from(self.last_is_provisional)
    }

    pub fn of(db: &Connection, id: &SessionId) -> Result<Self, StoreError> {
        let stored = sql::row(db, "SELECT progress FROM sessions WHERE id = ?", [id], |row| {
            row.get::<_, Json<Self>>(0)
        })?;
        Ok(stored.map(|json| json.0).unwrap_or_default())
    }
}

/// How much of the transcript file is final. Whatever a killed capture left after that is overwritten.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Written {
    pub through_turn: u32,
    pub bytes: u64,
}

impl Written {
    pub fn forget_from(&mut self, turn: u32) {
        if turn <= self.through_turn {
            *self = Self::default();
        }
    }
}
