//! Narrowing a list or a search.

use jiff::civil::{Date, DateTime};
use jiff::{SignedDuration, Timestamp};
use rusqlite::types::Value;
use signet_harness::Clock;

use super::MemoryError;
use super::period::Period;

/// Every condition that is set must hold.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Filter {
    pub kind: Option<String>,
    pub tags: Vec<String>,
    pub who: Option<String>,
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
    pub pinned: bool,
    pub importance_min: Option<f64>,
    /// The forgotten memories in place of the live ones. Searches never find those.
    pub forgotten: bool,
    /// For a list, words that must each occur in a memory's text, or in a session's title or first request.
    pub words: Vec<String>,
    pub sought: Sought,
}

/// What a search gives hits of.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Sought {
    #[default]
    MemoriesAndTurns,
    Memories,
    /// The best turn of each session.
    Sessions,
}

impl Filter {
    /// Whether it asks for nothing that only memories have.
    pub(crate) fn admits_turns(&self) -> bool {
        let asks_of_memories =
            self.kind.is_some() || !self.tags.is_empty() || self.pinned || self.importance_min.is_some();
        self.sought != Sought::Memories && !asks_of_memories
    }

    /// Whether it may turn away a row of the kind that is sought.
    pub(crate) fn is_selective(&self) -> bool {
        *self != Self { sought: self.sought, ..Self::default() }
    }

    pub(crate) fn narrows_turns(&self) -> bool {
        self.who.is_some() || self.since.is_some() || self.until.is_some()
    }

    pub(crate) fn admits_turn(&self, harness: &str, at: Timestamp) -> bool {
        self.who.as_ref().is_none_or(|who| who.eq_ignore_ascii_case(harness))
            && self.since.is_none_or(|since| at >= since)
            && self.until.is_none_or(|until| at <= until)
    }

    /// A condition on `memories`, and the values of its parameters.
    pub(super) fn sql(&self) -> (String, Vec<Value>) {
        let time = |at: Timestamp| Value::from(at.as_millisecond());
        let conditions = [
            ("type = ? COLLATE NOCASE", self.kind.clone().map(Value::from)),
            ("who = ? COLLATE NOCASE", self.who.clone().map(Value::from)),
            ("created >= ?", self.since.map(time)),
            ("created <= ?", self.until.map(time)),
            ("pinned = ?", if self.pinned { Some(Value::from(true)) } else { None }),
            ("importance >= ?", self.importance_min.map(Value::from)),
        ];
        let tags = self
            .tags
            .iter()
            .map(|tag| ("instr(lower(',' || tags || ','), lower(?))", Some(format!(",{tag},").into())));
        let words =
            self.words.iter().map(|word| ("instr(lower(content), lower(?))", Some(word.clone().into())));
        let (mut sql, values): (Vec<_>, _) = conditions
            .into_iter()
            .chain(tags)
            .chain(words)
            .filter_map(|(sql, value)| Some((sql, value?)))
            .unzip();
        sql.push(if self.forgotten { "forgotten IS NOT NULL" } else { "forgotten IS NULL" });
        (sql.join(" AND "), values)
    }
}

/// What a date with no time of day stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DayBound {
    Start,
    End,
}

/// A time as people give one: RFC 3339, a local date or time, `last_week`, `last_month`, or a [`Period`].
pub fn moment(clock: &Clock, text: &str, bound: DayBound) -> Result<Timestamp, MemoryError> {
    let days_ago = |days: i64| clock.now().checked_sub(SignedDuration::from_hours(24 * days)).ok();
    let local = || {
        let time = match text.parse::<Date>() {
            Ok(day) if bound == DayBound::End && !text.contains(':') => {
                day.to_datetime(jiff::civil::Time::MAX)
            }
            _ => text.parse::<DateTime>().ok()?,
        };
        clock.zone().to_timestamp(time).ok()
    };
    let in_words = || {
        let (period, rest) = Period::named_in(text, clock)?;
        let moment = if bound == DayBound::Start { period.start } else { period.end };
        if rest.is_empty() { Some(moment) } else { None }
    };
    let moment = match text {
        "last_week" => days_ago(7),
        "last_month" => days_ago(30),
        _ => text.parse().ok().or_else(local).or_else(in_words),
    };
    moment.ok_or_else(|| {
        MemoryError::Invalid(format!(
            "`{text}` is not a time; write it like 2027-01-31, or \"two weeks ago\""
        ))
    })
}
