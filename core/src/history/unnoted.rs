//! The time in which release 0.1.0 ran. It did not note what it skipped, so a turn that it missed may have been off
//! the record.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use signet_harness::Entry;
use signet_store::imported::Ledger;
use signet_store::{Store, StoreError};

use crate::install;

/// `None` for a store that began with a later release. No one sign of the install's time is sure, so the earliest counts.
pub(super) fn time(store: &Store) -> Result<Option<RangeInclusive<Timestamp>>, StoreError> {
    let Some(known) = Ledger::read_only(store).time_under_first_release()? else { return Ok(None) };
    let created = store.layout.state_dir().metadata().and_then(|folder| folder.created()).ok();
    let signs = [created.and_then(|time| time.try_into().ok()), install::first_backup(&store.layout)];
    Ok(Some(signs.into_iter().flatten().fold(*known.start(), Timestamp::min)..=*known.end()))
}

/// An entry with no time could be from any.
pub(super) fn covers(time: &RangeInclusive<Timestamp>, entry: &Entry) -> bool {
    entry.at.map_or(entry.kind.is_speech(), |at| time.contains(&at))
}
