//! Letting old transcripts go, by a clock that a jump cannot move.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use signet_harness::files;

use super::log::{self, Log};
use super::progress::{Landmarks, Progress};
use super::steps::Steps;
use super::{Session, read};
use crate::error::StoreError;
use crate::ids::SessionId;
use crate::sql::{self, Time};
use crate::store::Store;

const DAY: SignedDuration = SignedDuration::from_hours(24);
/// A longer step, forwards or back, may be a wrong clock as well as an absence.
const LONGEST_TRUSTED_STEP: SignedDuration = SignedDuration::from_hours(36);
/// After a longer step, the clock is believed once it has been seen on so many days...
const DAYS_TO_CONFIRM: u32 = 4;
/// ...with no longer gap between two of them.
const LONGEST_CONFIRMING_GAP: SignedDuration = SignedDuration::from_hours(24 * 31);
/// Days of use are not exactly a day apart.
const SHORTEST_DAY: SignedDuration = SignedDuration::from_hours(18);
/// The trusted time is written down no oftener.
const RESOLUTION: SignedDuration = SignedDuration::from_hours(1);
/// For one transaction, which keeps other writers waiting.
const TURNS_AT_A_TIME: u32 = 100;

/// What is due to expire under `capture.keepDays`.
pub struct Expiry<'a> {
    store: &'a Store,
    trusted: Timestamp,
    cutoff: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct TrustedTime {
    trusted: Timestamp,
    /// Since a long step: the last day on which the clock was seen, and how many there have been.
    doubted: Option<(Timestamp, u32)>,
}

impl<'a> Expiry<'a> {
    /// `None` if nothing expires. Call it before a capture, whose dates come from the same clock.
    pub fn now(store: &'a Store, keep_days: Option<u32>) -> Result<Option<Self>, StoreError> {
        let Some(days) = keep_days else { return Ok(None) };
        let Some(database) = store.existing()? else { return Ok(None) };
        let now = store.clock.now();
        let path = clock_file(store);
        let stored = files::read_lines::<TrustedTime>(&path)?.pop();
        let before = match &stored {
            Some(clock) => clock.clone(),
            // Any session may have been dated by a wrong clock. By the earliest date nothing is old yet, and the
            // step from there to now is doubted like any other.
            None => {
                TrustedTime { trusted: first_capture(&database.db)?.unwrap_or(now).min(now), doubted: None }
            }
        };
        let clock = before.seen_at(now);
        if stored.as_ref() != Some(&clock) {
            files::write_atomic(&path, &serde_json::to_vec(&clock).map_err(std::io::Error::from)?)?;
        }
        let kept = DAY.saturating_mul(i32::try_from(days).unwrap_or(i32::MAX));
        let cutoff = clock.trusted.min(now).checked_sub(kept).unwrap_or(Timestamp::MIN);
        Ok(Some(Self { store, trusted: clock.trusted, cutoff }))
    }

    /// Keeps a session that was captured under a clock that is behind from looking old once that is put right.
    pub fn protect(&self, id: &SessionId) -> Result<(), StoreError> {
        if self.trusted.duration_since(self.store.clock.now()) <= RESOLUTION {
            return Ok(());
        }
        self.store.open()?.write(|db| {
            let Some(session) = read::by_id(db, id)? else { return Ok(()) };
            let mut progress = Progress::of(db, id)?;
            progress.kept_since = Some(self.trusted);
            log::save(db, &session, &progress)
        })
    }

    /// Drops transcripts for about so long, in small transactions. Their summaries stay.
    pub fn run(&self, time: Duration) -> Result<(), StoreError> {
        let (database, started) = (self.store.open()?, Instant::now());
        let mut has_finished_one = false;
        while started.elapsed() < time && self.next_due(&database.db)?.is_some() {
            has_finished_one |= database.write(|db| {
                let Some(session) = self.next_due(db)? else { return Ok(false) };
                let turns = read::first_to_expire(db, &session, TURNS_AT_A_TIME)?;
                let mut log = Log::open(db, &session)?;
                log.remove(&turns)?;
                // The numbers of these turns may be used again.
                log.progress.steps = Steps::default();
                log.progress.landmarks = Landmarks::default();
                let is_finished = turns.len() < TURNS_AT_A_TIME as usize || log.session.turns == 0;
                if is_finished {
                    // Only work is left, if anything.
                    log.remove(&read::first_to_expire(db, &session, u32::MAX)?)?;
                    log.session.turns = 0;
                }
                log.progress.is_expiring = !is_finished;
                log.close(self.store).map(|()| is_finished)
            })?;
        }
        if has_finished_one {
            database.empty_log_if_free()?;
        }
        Ok(())
    }

    fn next_due(&self, db: &Connection) -> Result<Option<Session>, StoreError> {
        let condition = "sessions.turns > 0 AND ended < ?1
            AND coalesce(unixepoch(progress ->> 'kept_since') * 1000 < ?1, TRUE) ORDER BY ended LIMIT 1";
        Ok(read::such_that(db, condition, [Time(self.cutoff)])?.pop())
    }
}

impl TrustedTime {
    fn seen_at(self, now: Timestamp) -> Self {
        let step = now.duration_since(self.trusted);
        if step.abs() <= LONGEST_TRUSTED_STEP {
            let trusted = if step > RESOLUTION { now } else { self.trusted };
            return Self { trusted, doubted: None };
        }
        let (last, days) = self.doubted.unwrap_or((now, 1));
        let gap = now.duration_since(last);
        let doubted = if gap.abs() < SHORTEST_DAY {
            (last, days)
        } else if gap.is_positive() && gap <= LONGEST_CONFIRMING_GAP {
            (now, days + 1)
        } else {
            (now, 1)
        };
        if doubted.1 >= DAYS_TO_CONFIRM {
            Self { trusted: now, doubted: None }
        } else {
            Self { doubted: Some(doubted), ..self }
        }
    }
}

fn first_capture(db: &Connection) -> Result<Option<Timestamp>, StoreError> {
    let sql = "SELECT ended FROM sessions ORDER BY ended LIMIT 1";
    sql::row(db, sql, [], |row| Ok(row.get::<_, Time>(0)?.0))
}

fn clock_file(store: &Store) -> PathBuf {
    store.layout.state_dir().join("expiry.json")
}
