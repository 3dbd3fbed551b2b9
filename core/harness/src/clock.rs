//! The time, read once, and the user's time zone.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

#[derive(Debug, Clone)]
pub struct Clock {
    pub local: ZonedDateTime,
}

impl Clock {
    pub fn now(&self) -> Timestamp {
        self.local.timestamp()
    }

    pub fn zone(&self) -> &TimeZone {
        self.local.time_zone()
    }

    /// A date after this was written under a wrong clock. Two right ones may differ a little.
    pub fn latest_plausible(&self) -> Timestamp {
        self.now().checked_add(SignedDuration::from_hours(1)).unwrap_or(Timestamp::MAX)
    }

    /// A moment for people to read, in their own time zone.
    pub fn show_time(&self, at: Timestamp) -> String {
        self.zone().to_datetime(at).strftime("%Y-%m-%d %H:%M").to_string()
    }

    /// The day of a moment, in the user's time zone.
    pub fn show_date(&self, at: Timestamp) -> String {
        self.zone().to_datetime(at).date().to_string()
    }
}
