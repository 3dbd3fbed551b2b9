//! Standing between a transcript and the store.

use std::collections::BTreeSet;
use std::io;

use signet_harness::{Entry, EntryKind, Relation, Speaker, Transcript, Work};

use super::notes::{self, Consent, Notes, Sorted};
use super::{skipped, sort};
use crate::ids::SessionId;
use crate::layout::Layout;
use crate::sessions::tail::{Cursor, Tail};
use crate::sql::fingerprint;

pub(in crate::sessions) struct Screen<'a> {
    layout: &'a Layout,
    harness: &'a str,
    key: &'a str,
    notes: Notes<'a>,
    expects_copies: bool,
}

/// An entry, without its text.
struct Outline {
    fingerprint: i64,
    /// For a user's turn that starts an exchange.
    prompt_hash: Option<u32>,
    /// For what else the user typed.
    typed_hash: Option<u32>,
    /// The fingerprints of the files that it edits, among which may be a harness's own memory.
    files: Vec<i64>,
}

/// What a session takes over from those that it came from.
#[derive(Default)]
struct Inherited {
    /// It is the subagent of a turn that is off the record.
    is_off_record: bool,
    has_gap: bool,
    off_record_prompts: Vec<u32>,
}

impl Inherited {
    fn add(&mut self, parent: &Notes, relation: Relation, may_have_copies: bool) {
        self.is_off_record |= relation == Relation::Subagent && parent.consent_now() != Consent::Given;
        self.has_gap |= parent.has_gap();
        let prompts = if may_have_copies { parent.prompts() } else { parent.pending() };
        self.off_record_prompts
            .extend(prompts.iter().filter(|prompt| prompt.is_off()).map(|prompt| prompt.hash));
    }
}

impl<'a> Screen<'a> {
    /// `key` is the harness's id for the session.
    pub fn open(layout: &'a Layout, harness: &'a str, key: &'a str) -> io::Result<Self> {
        Ok(Self {
            layout,
            harness,
            key,
            notes: Notes::read(layout, &SessionId::of(harness, key))?,
            expects_copies: false,
        })
    }

    /// The entries are a whole transcript, which may open with copies of its parent's as a file may.
    pub fn expect_copies(&mut self) {
        self.expects_copies = true;
    }

    pub fn note_gap(&mut self) -> io::Result<()> {
        self.notes.note_gap()
    }

    /// Marks for good those of the transcript's new entries that are off the record. `captured` is how far
    /// its file has been captured.
    pub fn sort(
        &mut self,
        transcript: &Transcript,
        parse: &dyn Fn(&str) -> Vec<Entry>,
        captured: &Cursor,
        consent: Consent,
    ) -> io::Result<()> {
        // At its start, a session may name a parent that has notes of its own.
        let may_inherit = captured.is_at_start() && self.layout.off_record_dir().exists();
        if consent == Consent::Given && self.notes.is_settled() && !may_inherit {
            return Ok(());
        }
        let (mut outlines, mut parents) = (Vec::new(), BTreeSet::new());
        let mut has_title = false;
        let visit = |entry: &Entry| match &entry.kind {
            EntryKind::Parent { session, relation } => drop(parents.insert((session.clone(), *relation))),
            EntryKind::Title { .. } => has_title = true,
            // They hold no words, and a rewind counts wherever it was made.
            EntryKind::Step { .. } | EntryKind::Rewind(_) | EntryKind::Provenance(_) | EntryKind::Unread => {}
            // An outcome counts only with its call, and a branch only in a session with no gap.
            EntryKind::Work(Work::Outcome { .. } | Work::Branch(_)) => {}
            EntryKind::Work(_) if entry.key.is_none() => {}
            _ => outlines.push(self.outline(entry)),
        };
        let read = each_entry(transcript, parse, captured.or_later(&self.notes.sorted().read), visit)?;

        // A file may open with copies of its parent's entries under new keys, which only their words give away.
        let is_whole = self.expects_copies || matches!(transcript, Transcript::File { .. });
        let mut inherited = Inherited::default();
        for (parent, relation) in parents {
            let parent = Notes::read(self.layout, &SessionId::of(self.harness, &parent))?;
            inherited.add(&parent, relation, is_whole && captured.is_at_start());
        }
        // A harness repeats a title, so one that was given off the record would come again.
        if inherited.has_gap || (has_title && consent != Consent::Given) {
            self.notes.note_gap()?;
        }
        let consent = if inherited.is_off_record { Consent::Refused } else { consent };
        self.mark(&outlines, &inherited.off_record_prompts, &consent, read)
    }

    /// Notes which of the entries, which end at `read`, are never to be captured.
    fn mark(
        &mut self,
        outlines: &[Outline],
        parents_prompts: &[u32],
        consent: &Consent,
        read: Cursor,
    ) -> io::Result<()> {
        // What stands before an entry that was skipped has been sorted with it.
        let known = skipped::among(self.layout, &outlines.iter().map(|entry| entry.fingerprint).collect())?;
        let last_known = outlines.iter().rposition(|entry| known.contains(&entry.fingerprint));
        let outlines = &outlines[last_known.map_or(0, |last| last + 1)..];

        let before = self.notes.sorted();
        let hashes: Vec<_> = outlines.iter().map(|entry| entry.prompt_hash).collect();
        let starts_off = before.ends_off || last_known.is_some();
        let missed = before.missed.saturating_sub(before.prompts);
        let verdict = sort::sort(&hashes, self.notes.pending(), missed, starts_off, consent);
        let (mut off_record, mut in_parents_exchange) = (Vec::new(), false);
        for (entry, is_off) in outlines.iter().zip(verdict.is_off) {
            if let Some(hash) = entry.prompt_hash {
                in_parents_exchange = parents_prompts.contains(&hash);
            } else if let Some(hash) = entry.typed_hash {
                in_parents_exchange |= parents_prompts.contains(&hash);
            }
            if is_off || in_parents_exchange {
                off_record.push(entry.fingerprint);
                off_record.extend(&entry.files);
            }
        }

        let sorted = Sorted {
            prompts: before.prompts + verdict.prompts,
            missed: before.prompts + verdict.missed,
            ends_off: verdict.ends_off,
            read,
        };
        let is_news = sorted != *before && (sorted.ends_off || !self.notes.is_settled());
        if !off_record.is_empty() {
            self.notes.note_gap()?;
            skipped::add(self.layout, &off_record)?;
        }
        if is_news { self.notes.note_sorted(sorted) } else { Ok(()) }
    }

    /// Takes out the entries that were skipped, and the summaries that could repeat them.
    pub fn filter(&mut self, entries: &mut Vec<Entry>) -> io::Result<()> {
        let wanted = entries.iter().flat_map(|entry| self.fingerprints(entry)).collect();
        let known = skipped::among(self.layout, &wanted)?;
        if !known.is_empty() {
            self.notes.note_gap()?;
            entries.retain(|entry| !self.fingerprints(entry).any(|fingerprint| known.contains(&fingerprint)));
        }
        self.drop_summaries(entries);
        Ok(())
    }

    /// Takes out the harness's summaries, titles, tasks and branches, if they could tell of something that is off the record.
    pub fn drop_summaries(&self, entries: &mut Vec<Entry>) {
        if !self.notes.has_gap() {
            return;
        }
        entries.retain(|entry| {
            !matches!(entry.kind, EntryKind::Title { .. } | EntryKind::Work(Work::Tasks(_) | Work::Branch(_)))
        });
        for entry in entries {
            if let EntryKind::Compaction { summary } = &mut entry.kind {
                *summary = None;
            }
        }
    }

    /// Whether a reply that came ahead of the file answers something that is off the record.
    pub fn ends_off(&self) -> bool {
        self.notes.sorted().ends_off
    }

    fn outline(&self, entry: &Entry) -> Outline {
        let (prompt_hash, typed_hash) = match &entry.kind {
            EntryKind::Message { speaker: Speaker::User, text } => (Some(notes::hash(text)), None),
            // One for which no hook ran must not end an exchange that is off the record.
            EntryKind::Command { text } => {
                let hash = notes::hash(text);
                let was_noted = self.notes.pending().iter().any(|prompt| prompt.hash == hash);
                if was_noted { (Some(hash), None) } else { (None, Some(hash)) }
            }
            EntryKind::Interjection { text } => (None, Some(notes::hash(text))),
            _ => (None, None),
        };
        let files = match &entry.kind {
            EntryKind::Work(Work::Edit { files, .. }) => {
                files.iter().map(|file| skipped::of_file(file.as_ref())).collect()
            }
            _ => Vec::new(),
        };
        Outline { fingerprint: self.fingerprint(entry), prompt_hash, typed_hash, files }
    }

    /// All by which it may have been skipped.
    fn fingerprints(&self, entry: &Entry) -> impl Iterator<Item = i64> + use<> {
        let former = entry.former_key.as_ref().map(|key| fingerprint([self.harness, key]));
        std::iter::once(self.fingerprint(entry)).chain(former)
    }

    fn fingerprint(&self, entry: &Entry) -> i64 {
        match (&entry.key, &entry.kind) {
            (Some(key), _) => fingerprint([self.harness, key]),
            (
                None,
                EntryKind::Message { text, .. }
                | EntryKind::Interjection { text }
                | EntryKind::Command { text }
                | EntryKind::Plan { text }
                | EntryKind::Compaction { summary: Some(text) },
            ) => fingerprint([self.harness, self.key, text]),
            (None, EntryKind::Compaction { summary: None }) => fingerprint([self.harness, self.key, ""]),
            // No such entry is ever skipped.
            (None, _) => 0,
        }
    }
}

/// Visits the entries after `from`, and gives the cursor after them. A reply that came ahead of the file is
/// left out, since the file will have it.
fn each_entry(
    transcript: &Transcript,
    parse: &dyn Fn(&str) -> Vec<Entry>,
    from: &Cursor,
    mut visit: impl FnMut(&Entry),
) -> io::Result<Cursor> {
    let mut read = from.clone();
    match transcript {
        Transcript::Entries(entries) => entries.iter().for_each(visit),
        Transcript::File { path, extra } => {
            extra.iter().filter(|entry| !entry.kind.is_speech()).for_each(&mut visit);
            if let Some(mut tail) = Tail::open(path, from)? {
                while let Some(cursor) = tail.batch(|line| parse(line).iter().for_each(&mut visit))? {
                    read = cursor;
                }
            }
        }
    }
    Ok(read)
}
