//! Favouring the rows of a period that a query names.

use rusqlite::{Connection, params};
use signet_harness::Clock;

use crate::error::StoreError;
use crate::ids::DocId;
use crate::index::Scores;
use crate::memory::{Filter, Period};
use crate::sessions;
use crate::shelf::Shelves;
use crate::sql::{self, Time};

/// What is left of the score of a row from another time.
const OUTSIDE: f32 = 0.5;
/// What a row scores for its time alone, where the query has no topic.
const TIME_ALONE: f32 = 0.5;
/// Of each kind, the latest.
const MOST_ROWS: usize = 50_000;

pub(super) struct Timing {
    /// The query without the words that name the period.
    pub rest: String,
    /// The period's memories and turns, each in order.
    rows: [Vec<DocId>; 2],
}

impl Timing {
    /// `None` unless `query` names a period that has rows. Else its words may be those of a text.
    pub fn of(
        db: &Connection,
        shelves: &Shelves,
        query: &str,
        clock: &Clock,
    ) -> Result<Option<Self>, StoreError> {
        let Some((period, rest)) = Period::named_in(query, clock) else { return Ok(None) };
        let (since, until) = period.loosely();
        let sql = format!(
            "SELECT doc FROM memories WHERE created BETWEEN ? AND ? AND +shelf IN ({}) AND forgotten IS NULL
             ORDER BY created DESC LIMIT {MOST_ROWS}",
            shelves.sql()
        );
        let memories = sql::rows(db, &sql, [Time(since), Time(until)], |row| row.get(0))?;

        let filter = Filter { since: Some(since), until: Some(until), ..Filter::default() };
        let (mut turns, sql) =
            (Vec::new(), "SELECT doc FROM turns WHERE doc BETWEEN ? AND ? AND at BETWEEN ? AND ?");
        for session in sessions::active(db, &shelves.for_sessions(), &filter)?.0.iter().rev() {
            if turns.len() < MOST_ROWS {
                let values = params![session.start(), session.end(), Time(since), Time(until)];
                turns.extend(sql::rows(db, sql, values, |row| row.get::<_, DocId>(0))?);
            }
        }
        let mut rows = [memories, turns];
        rows.iter_mut().for_each(|docs| docs.sort_unstable());
        Ok(if rows.iter().all(Vec::is_empty) { None } else { Some(Self { rest, rows }) })
    }

    /// `scores` are those of the memories and of the turns.
    pub fn favour(&self, scores: &mut [Scores; 2]) {
        for (scores, inside) in scores.iter_mut().zip(&self.rows) {
            for (_, score) in scores.0.iter_mut().filter(|(doc, _)| inside.binary_search(doc).is_err()) {
                *score *= OUTSIDE;
            }
        }
    }

    /// Makes a hit of each of the period's rows, as for "what did we do yesterday".
    pub fn include(&self, scores: &mut [Scores; 2]) {
        for (scores, inside) in scores.iter_mut().zip(&self.rows) {
            scores.rescale(|score| score * (1.0 - TIME_ALONE));
            *scores =
                Scores::sum(inside.iter().map(|doc| (*doc, TIME_ALONE)).chain(scores.0.iter().copied()));
        }
    }
}
