//! Reading a past session with its harness's own reader.

use std::ops::ControlFlow;
use std::path::PathBuf;

use jiff::Timestamp;
use signet_harness::{Connector, Entry, EntryKind, PastSession, Provenance, Records, Speaker};
use signet_store::sessions::KnownSession;
use signet_store::{SessionId, StoreError};

use crate::archive;

/// A session of one harness.
pub(super) struct Found {
    pub connector: &'static dyn Connector,
    pub session: PastSession,
}

/// All that tells a session's project. Most sessions of one folder have the same.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Evidence {
    cwd: PathBuf,
    remote: Option<String>,
    commit: Option<String>,
    ended: Option<Timestamp>,
}

impl Found {
    pub fn id(&self) -> SessionId {
        SessionId::of(self.connector.id(), &self.session.key)
    }

    /// Whether it started with no copy of another session.
    pub fn is_original(&self) -> bool {
        self.session.parent().is_none() && self.session.copied_until.is_none()
    }

    /// Less for an original than for a fork that names none: it was made earlier, or at least is shorter.
    pub fn seniority(&self) -> (Timestamp, u64) {
        let length = match &self.session.records {
            Records::File(file) => file.metadata().map_or(0, |file| file.len()),
            Records::Rows { .. } => 0,
        };
        (self.session.created, length)
    }

    /// For a message.
    pub fn name(&self) -> String {
        match &self.session.records {
            Records::File(file) => format!("`{}`", file.display()),
            Records::Rows { database, .. } => {
                format!("session {} in `{}`", self.session.key, database.display())
            }
        }
    }

    /// Without reading it. A file's time counts only if it agrees with what the file says.
    pub fn ended_before(&self, time: Timestamp) -> bool {
        let changed = self.session.changed;
        self.session.began.is_some_and(|began| began <= changed) && changed < time
    }

    pub fn evidence(&self) -> Evidence {
        let PastSession { cwd, remote, commit, changed, .. } = self.session.clone();
        let folder_made = cwd.metadata().and_then(|folder| folder.created()).ok();
        let is_older_than_folder =
            folder_made.and_then(|time| Timestamp::try_from(time).ok()) > Some(changed);
        Evidence { cwd, remote, commit, ended: if is_older_than_folder { Some(changed) } else { None } }
    }

    /// The entries of one record, with what only the session as a whole can say of them.
    pub fn entries(&self, record: &str) -> Vec<Entry> {
        let mut entries = self.connector.read_record(record);
        if let Some(copied_until) = self.session.copied_until {
            entries.retain(|entry| entry.at.is_none_or(|at| at >= copied_until));
        }
        for entry in &mut entries {
            if self.session.is_shared && entry.kind == EntryKind::Provenance(Provenance::Unvouched) {
                entry.kind = EntryKind::Provenance(Provenance::Guest);
            }
        }
        entries
    }

    /// A parent comes first, since it decides what may be kept, and a title last, since a guest may bar it.
    ///
    /// A plugin may have handed a prompt over under another key than the history gives it. So a prompt is left out if
    /// its reply has been captured or skipped.
    pub fn all_entries(&self, extra: Vec<Entry>, known: &KnownSession) -> Result<Vec<Entry>, StoreError> {
        let (mut entries, last): (Vec<_>, Vec<_>) =
            extra.into_iter().partition(|entry| matches!(entry.kind, EntryKind::Parent { .. }));
        archive::each_record(&self.session, 0, &mut |record| {
            entries.extend(self.entries(record));
            ControlFlow::Continue(())
        })?;
        entries.extend(last);
        if archive::plain_file(&self.session).is_some() {
            return Ok(entries);
        }

        let (mut kept, mut is_reply_known) = (Vec::new(), false);
        for entry in entries.into_iter().rev() {
            match entry.kind {
                EntryKind::Message { speaker: Speaker::Assistant, .. } => {
                    is_reply_known = known.has(&entry)?
                }
                EntryKind::Message { speaker: Speaker::User, .. }
                    if std::mem::take(&mut is_reply_known) && !known.has(&entry)? =>
                {
                    continue;
                }
                _ => {}
            }
            kept.push(entry);
        }
        kept.reverse();
        Ok(kept)
    }

    /// The ledger's entry which says that the session, as it is now, has been imported.
    pub fn stamp(&self) -> (String, String) {
        (format!("history {}", self.id()), self.session.changed.to_string())
    }
}
