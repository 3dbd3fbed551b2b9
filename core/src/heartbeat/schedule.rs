//! When a job is due, and how to say so.

use std::fmt;

use croner::Cron;
use croner::parser::{CronParser, FixedTimeRule};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use serde::Deserialize;

/// A new cron job still runs for a time that passed this recently.
const GRACE: SignedDuration = SignedDuration::from_mins(15);

#[derive(Debug, Clone)]
pub enum Schedule {
    Every {
        minutes: u32,
    },
    /// Without a zone, the system's.
    Cron {
        cron: Box<Cron>,
        zone: Option<TimeZone>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "an object with `minutes` or `cron`")]
pub(super) struct WrittenSchedule {
    kind: Option<String>,
    minutes: Option<f64>,
    cron: Option<String>,
    #[serde(alias = "timezone")]
    time_zone: Option<String>,
}

impl WrittenSchedule {
    /// Nothing is guessed, since each run spends the user's money.
    pub fn check(self) -> Result<Schedule, String> {
        let zone = self.time_zone.filter(|name| !name.trim().is_empty());
        let zone =
            zone.map(|name| TimeZone::get(name.trim()).map_err(|_| format!("unknown time zone `{name}`")));
        let zone = zone.transpose()?;
        match (self.kind.map(|kind| kind.to_lowercase()).as_deref(), self.minutes, self.cron) {
            (Some("every"), Some(minutes), _) | (None, Some(minutes), None) if minutes >= 1.0 => {
                Ok(Schedule::Every { minutes: minutes as u32 })
            }
            (Some("cron"), _, Some(cron)) | (None, None, Some(cron)) => {
                Ok(Schedule::Cron { cron: Box::new(parse_cron(&cron)?), zone })
            }
            _ => {
                Err("its schedule needs kind `every` with `minutes` of 1 or more, or kind `cron` with `cron`"
                    .into())
            }
        }
    }
}

fn parse_cron(written: &str) -> Result<Cron, String> {
    // By default only a job with one time a day keeps to the wall clock when that changes.
    let parser = CronParser::builder().fixed_time_rule(FixedTimeRule::NoWildcard).build();
    let cron =
        parser.parse(written).map_err(|error| format!("`{written}` is not a cron expression: {error}"))?;
    match cron.find_next_occurrence(&jiff::civil::date(2000, 1, 1).at(0, 0, 0, 0), true) {
        Ok(_) => Ok(cron),
        Err(_) => Err(format!("`{written}` names a time that never comes")),
    }
}

impl Schedule {
    /// However many times were missed, that makes one run due.
    pub(super) fn is_due(
        &self,
        now: &ZonedDateTime,
        first_seen: Timestamp,
        last_run: Option<Timestamp>,
    ) -> bool {
        match self {
            // Whole minutes, so that a caller's jitter of a second does not skip one.
            Self::Every { minutes } => last_run.is_none_or(|last| {
                now.timestamp().as_second() / 60 - last.as_second() / 60 >= i64::from(*minutes)
            }),
            Self::Cron { cron, zone } => {
                let since = last_run.unwrap_or(first_seen - GRACE);
                let since = since.to_zoned_datetime(zone.as_ref().unwrap_or(now.time_zone()).clone());
                cron.find_next_occurrence(&since, false).is_ok_and(|next| next.timestamp() <= now.timestamp())
            }
        }
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Every { minutes: 1 } => f.write_str("every minute"),
            Self::Every { minutes } => write!(f, "every {minutes} minutes"),
            Self::Cron { cron, zone } => {
                let words = cron.describe();
                let mut letters = words.trim_end_matches('.').chars();
                let first = letters.next().unwrap_or_default().to_lowercase();
                let zone = zone.as_ref().and_then(TimeZone::iana_name).unwrap_or("local");
                write!(f, "{first}{} {zone} time", letters.as_str())
            }
        }
    }
}
