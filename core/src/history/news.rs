//! What a past session has that the store lacks.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;

use jiff::Timestamp;
use signet_harness::{Entry, EntryKind, Provenance, Work};
use signet_store::StoreError;
use signet_store::sessions::KnownSession;

use super::reading::Found;
use super::unnoted;
use crate::archive;

#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub since: Option<Timestamp>,
    pub unnoted_time: Option<&'a RangeInclusive<Timestamp>>,
    pub wants_folders: bool,
}

#[derive(Debug, Default)]
pub(super) struct News {
    /// Whether something was said outside the time in which skipped turns were not noted.
    pub has_noted: bool,
    pub unnoted_turns: usize,
    /// Whether anything was said since the time in question.
    pub is_recent: bool,
    /// The folders that the session has entered.
    pub folders: BTreeSet<PathBuf>,
    has_speech: bool,
    has_unread: bool,
    provenance: Provenance,
}

impl News {
    /// Reads only as far as it takes to answer.
    pub fn of(found: &Found, known: &KnownSession, mut question: Question) -> Result<Self, StoreError> {
        question.unnoted_time = question.unnoted_time.filter(|time| !found.ended_before(*time.start()));
        let file = archive::plain_file(&found.session);
        let offset = file.map_or(Ok(0), |file| known.offset_in(file))?;
        let mut news = Self { has_speech: offset > 0, ..Self::default() };
        if question.wants_folders {
            archive::each_record(&found.session, offset, &mut |record| {
                news.folders.extend(found.connector.folder_of_record(record));
                ControlFlow::Continue(())
            })?;
        }
        if file.is_none() && known.is_stored() {
            let entries = found.all_entries(Vec::new(), known)?;
            entries.iter().try_for_each(|entry| news.add(entry, known, question))?;
            return Ok(news);
        }

        let mut outcome = Ok(());
        archive::each_record(&found.session, offset, &mut |record| {
            outcome = found.entries(record).iter().try_for_each(|entry| news.add(entry, known, question));
            let is_answered = news.has_noted && news.is_recent && question.unnoted_time.is_none();
            if is_answered || outcome.is_err() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        outcome.map(|()| news)
    }

    /// Whether it looks like a conversation, and gave none.
    pub fn is_unreadable(&self) -> bool {
        self.has_unread && !self.has_speech
    }

    fn add(&mut self, entry: &Entry, known: &KnownSession, question: Question) -> Result<(), StoreError> {
        self.has_unread |= entry.kind == EntryKind::Unread;
        self.has_speech |= entry.kind.is_speech();
        let is_work = matches!(entry.kind, EntryKind::Work(Work::Command { .. } | Work::Edit { .. }));
        let counts = entry.kind.is_speech() || (is_work && known.is_from_first_release);
        if !self.provenance.admits(&entry.kind) || !counts {
            return Ok(());
        }
        self.is_recent |= entry.at.is_none() || entry.at >= question.since;
        if known.has(entry)? {
            return Ok(());
        }
        if question.unnoted_time.is_some_and(|time| unnoted::covers(time, entry)) {
            self.unnoted_turns += 1;
        } else {
            self.has_noted = true;
        }
        Ok(())
    }
}
