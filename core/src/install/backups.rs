//! The folders in `.signet/backups`: what they are called, and how many stay.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use signet_store::Layout;

const KEPT_IN_A_SERIES: usize = 20;
const TIME_FORMAT: &str = "%Y%m%dT%H%M%SZ";

/// Each series is pruned by itself, so that frequent backups never push out rare ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Series {
    /// Installs and uninstalls.
    Install,
    /// Saves in the dashboard.
    Edit,
    /// Installs that cleared away an old Signet. These are never pruned.
    Migration,
}

impl Series {
    fn suffix(self) -> &'static str {
        match self {
            Self::Install => "",
            Self::Edit => "-edit",
            Self::Migration => "-migration",
        }
    }
}

/// One series, whose folders are named `TIME-NUMBER` and its suffix.
pub(super) struct Backups {
    pub root: PathBuf,
    pub series: Series,
}

/// Sorts oldest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Backup {
    time: String,
    /// Tells apart the backups of one second.
    number: u32,
    path: PathBuf,
}

/// The time of the oldest backup that an install has left.
pub(crate) fn first_backup(layout: &Layout) -> Option<Timestamp> {
    let of = |series| Backups { root: layout.backups_dir(), series }.list();
    let first = [Series::Install, Series::Migration].into_iter().flat_map(of).min()?;
    TimeZone::UTC.to_timestamp(DateTime::strptime(TIME_FORMAT, first.time).ok()?).ok()
}

impl Backups {
    pub fn next_folder(&self, now: Timestamp) -> PathBuf {
        let time = now.strftime(TIME_FORMAT).to_string();
        // A number that pruning has freed is not used again, since it would sort as the oldest.
        let same_second = self.list().into_iter().filter(|backup| backup.time == time);
        let mut number = same_second.map(|backup| u64::from(backup.number)).max().unwrap_or(0);
        loop {
            number += 1;
            let folder = self.root.join(format!("{time}-{number:02}{}", self.series.suffix()));
            if folder.symlink_metadata().is_err() {
                return folder;
            }
        }
    }

    /// Removes the oldest. `newest` stays even if a wrong clock has dated others after it.
    pub fn prune(&self, newest: &Path) {
        if self.series == Series::Migration {
            return;
        }
        let mut others = self.list();
        others.retain(|backup| backup.path != newest);
        others.sort();
        for backup in others.iter().rev().skip(KEPT_IN_A_SERIES - 1) {
            // The change itself has succeeded, and the next one tries again.
            let _ = fs_err::remove_dir_all(&backup.path);
        }
    }

    /// Files, links and folders of other names are someone else's.
    fn list(&self) -> Vec<Backup> {
        let entries = fs_err::read_dir(&self.root).into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        folders.filter_map(|folder| self.parse(folder.path())).collect()
    }

    fn parse(&self, path: PathBuf) -> Option<Backup> {
        let name = path.file_name()?.to_str()?;
        let (time, number) = name.strip_suffix(self.series.suffix())?.split_once('-')?;
        jiff::fmt::strtime::parse(TIME_FORMAT, time).ok()?;
        Some(Backup { time: time.into(), number: number.parse().ok()?, path })
    }
}
