//! Times in English words: "yesterday", "two weeks ago", "last Tuesday", "the past 3 days".

use jiff::civil::{Date, DateTime, Time};
use jiff::{SignedDuration, Timestamp};
use signet_harness::Clock;

const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// In words: "a couple of weeks ago".
const LONGEST_PHRASE: usize = 5;
const DAY: SignedDuration = SignedDuration::from_hours(24);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Period {
    pub start: Timestamp,
    pub end: Timestamp,
    /// How far off someone who says so may be.
    slack: SignedDuration,
}

impl Period {
    /// The first that `text` names, and the rest of the text.
    pub fn named_in(text: &str, clock: &Clock) -> Option<(Self, String)> {
        let written: Vec<_> = text.split_whitespace().collect();
        let plain = |word: &&str| word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        let lowercase: Vec<_> = written.iter().map(plain).collect();
        let words: Vec<_> = lowercase.iter().map(|word| word.trim_end_matches("'s")).collect();
        for start in 0..words.len() {
            for end in (start + 1..=words.len().min(start + LONGEST_PHRASE)).rev() {
                if let Some(period) = Self::parse(&words[start..end], clock) {
                    return Some((period, [&written[..start], &written[end..]].concat().join(" ")));
                }
            }
        }
        None
    }

    /// From the earliest to the latest that may be meant.
    pub fn loosely(self) -> (Timestamp, Timestamp) {
        (
            self.start.checked_sub(self.slack).unwrap_or(Timestamp::MIN),
            self.end.checked_add(self.slack).unwrap_or(Timestamp::MAX),
        )
    }

    fn parse(words: &[&str], clock: &Clock) -> Option<Self> {
        let today = clock.zone().to_datetime(clock.now()).date();
        let since_monday = i32::from(today.weekday().to_monday_zero_offset());
        // The first and the last day, counted back from today, and the slack.
        let (first, last, slack) = match words {
            ["today"] | ["this", "morning" | "afternoon" | "evening"] => (0, 0, 0),
            ["yesterday"] | ["last", "night"] => (1, 1, 0),
            ["the", "day", "before", "yesterday"] | ["day", "before", "yesterday"] => (2, 2, 0),
            ["this", "week"] => (since_monday, 0, 0),
            ["this", "month"] => (i32::from(today.day()) - 1, 0, 0),
            ["last", "week"] => (since_monday + 7, since_monday + 1, 2),
            ["last", "month"] => {
                let end = days_before(today, today.day().into())?;
                (i32::from(today.day() + end.day()) - 1, today.day().into(), 5)
            }
            ["last" | "on", day] if WEEKDAYS.contains(day) => {
                let weekday = WEEKDAYS.iter().position(|name| name == day)? as i32;
                let days = (since_monday - weekday - 1).rem_euclid(7) + 1;
                (days, days, 0)
            }
            ["the", rest @ ..] if matches!(rest, ["last" | "past", _, ..]) => {
                return Self::parse(rest, clock);
            }
            ["past", unit] => (days_in(unit)?, 0, 0),
            ["last" | "past", amount @ .., unit] => (count(amount)? * days_in(unit)?, 0, 0),
            [amount @ .., "hour" | "hours", "ago"] => {
                let at = clock.now().checked_sub(SignedDuration::from_hours(count(amount)?.into())).ok()?;
                return Some(Self { start: at, end: at, slack: SignedDuration::from_hours(2) });
            }
            [amount @ .., unit, "ago"] => {
                let days = count(amount)? * days_in(unit)?;
                (days, days, days_in(unit)? / 2 + 1)
            }
            _ => return None,
        };
        let moment = |days, time| -> Option<Timestamp> {
            let local: DateTime = days_before(today, days)?.to_datetime(time);
            clock.zone().to_timestamp(local).ok()
        };
        Some(Self { start: moment(first, Time::MIN)?, end: moment(last, Time::MAX)?, slack: DAY * slack })
    }
}

fn days_before(day: Date, days: i32) -> Option<Date> {
    day.checked_sub(DAY * days).ok()
}

fn days_in(unit: &str) -> Option<i32> {
    match unit.trim_end_matches('s') {
        "day" => Some(1),
        "week" => Some(7),
        "month" => Some(30),
        "year" => Some(365),
        _ => None,
    }
}

fn count(words: &[&str]) -> Option<i32> {
    match words {
        ["a" | "an"] => Some(1),
        ["a", "couple"] | ["a", "couple", "of"] | ["couple", "of"] => Some(2),
        ["a", "few"] | ["few"] => Some(3),
        [word] => match NUMBERS.iter().position(|number| number == word) {
            Some(place) => Some(place as i32 + 1),
            None => word.parse::<u16>().ok().map(i32::from),
        },
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A Wednesday.
    fn clock() -> Clock {
        Clock { local: "2027-03-10T12:00:00+00:00[UTC]".parse().unwrap() }
    }

    #[test]
    fn phrases() {
        for (text, expected) in [
            ("fixed Two weeks ago?", "2027-02-24 2027-02-24 fixed"),
            ("last week", "2027-03-01 2027-03-07 "),
            ("last month's bug", "2027-02-01 2027-02-28 bug"),
            ("on Wednesday", "2027-03-03 2027-03-03 "),
            ("in the past 3 days", "2027-03-07 2027-03-10 in"),
            ("13 hours ago", "2027-03-09 2027-03-09 "),
            ("the last two commits", ""),
            ("60000 years ago", ""),
        ] {
            let clock = clock();
            let shown = Period::named_in(text, &clock).map(|(it, rest)| {
                format!("{} {} {rest}", clock.show_date(it.start), clock.show_date(it.end))
            });
            assert_eq!(shown.unwrap_or_default(), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_period_starts_in_the_past(text in "((last|past|the|a|few|[1-9][0-9]{0,5}) ){0,2}(hour|day|week|year|é)s? (ago)?") {
            if let Some((period, _)) = Period::named_in(&text, &clock()) {
                prop_assert!(period.loosely().0 <= period.start && period.start <= period.end.min(clock().now()));
            }
        }
    }
}
