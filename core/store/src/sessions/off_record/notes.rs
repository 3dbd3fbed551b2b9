//! What the hooks have noted of one session. It holds no text: a prompt is known by 32 bits of its hash.

use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use signet_harness::files;
use signet_harness::injected::without_injections;

use super::undecided;
use crate::ids::SessionId;
use crate::layout::Layout;
use crate::sessions::tail::Cursor;
use crate::sql::fingerprint;

/// Whether what is said now may be kept.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Consent {
    Given,
    /// Capture is off, the folder is excluded, Signet is bypassed, or a guest speaks. That is final.
    Refused,
    /// The settings cannot be read. They will be asked about this folder when they can.
    Unknown(PathBuf),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Prompt {
    pub hash: u32,
    pub at: Timestamp,
    pub consent: Consent,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Note {
    Prompt(Prompt),
    /// The settings were read at last, for the prompt at this place.
    Decided(usize, Consent),
    /// How the turn stood that started this subagent. A later note settles one that was unknown.
    Started(Consent),
    Sorted(Sorted),
    /// Something in the session's context is off the record.
    Gap,
}

/// How far the transcript has been sorted.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Sorted {
    /// So many of the prompts are accounted for.
    pub prompts: usize,
    /// So many had been sent when a capture last brought turns that were none of them.
    #[serde(default)]
    pub missed: usize,
    /// The last exchange is off the record, and so is a reply that is written late.
    pub ends_off: bool,
    pub read: Cursor,
}

pub struct Notes<'a> {
    layout: &'a Layout,
    session: SessionId,
    started: Consent,
    prompts: Vec<Prompt>,
    sorted: Sorted,
    has_gap: bool,
}

impl<'a> Notes<'a> {
    pub fn read(layout: &'a Layout, session: &SessionId) -> io::Result<Self> {
        let mut notes = Self {
            layout,
            session: session.clone(),
            started: Consent::Given,
            prompts: Vec::new(),
            sorted: Sorted::default(),
            has_gap: false,
        };
        files::read_lines(&notes.path())?.into_iter().for_each(|note| notes.apply(note));
        if notes.failure_mark().exists() {
            // No turn has this hash, so all is skipped up to the next prompt that may be kept.
            notes.add(Note::Prompt(Prompt {
                hash: 0,
                at: Timestamp::UNIX_EPOCH,
                consent: Consent::Refused,
            }))?;
            files::optional(fs_err::remove_file(notes.failure_mark()))?;
        }
        Ok(notes)
    }

    /// Settles what waits for the settings in every session. They may change again before its next hook.
    pub fn decide_all(layout: &Layout, consent_in: impl Fn(&Path) -> Consent) -> io::Result<()> {
        for session in undecided::sessions(layout)? {
            let mut notes = Notes::read(layout, &session)?;
            notes.decide(&consent_in)?;
            if !notes.is_undecided() {
                undecided::remove(layout, &session)?;
                // Another hook may have added a note meanwhile.
                Notes::read(layout, &session)?.list_if_undecided()?;
            }
        }
        Ok(())
    }

    /// A prompt that may be kept needs a note only to end a stretch that may not.
    pub fn note_prompt(&mut self, text: &str, at: Timestamp, consent: Consent) -> io::Result<()> {
        let is_given = consent == Consent::Given;
        let note = Note::Prompt(Prompt { hash: hash(text), at, consent });
        if !is_given {
            self.add_off_record(note)
        } else if self.is_settled() {
            Ok(())
        } else {
            self.add(note)
        }
    }

    /// A subagent repeats its task, and may work on after the turn that started it.
    pub fn note_subagent_start(&mut self, parent: &SessionId, own: Consent) -> io::Result<()> {
        let parents = Notes::read(self.layout, parent).map_or(Consent::Refused, |notes| notes.consent_now());
        let consent = match (parents, own) {
            (_, Consent::Refused) => Consent::Refused,
            (Consent::Given, own) => own,
            (parents, _) => parents,
        };
        // Some harnesses report a start before each request.
        if consent == Consent::Given || consent == self.started || self.started == Consent::Refused {
            return Ok(());
        }
        self.add_off_record(Note::Started(consent))
    }

    /// Whether this is a subagent of which nothing may be kept.
    pub fn started_off_record(&self) -> bool {
        self.started == Consent::Refused
    }

    /// Settles what was said while the settings could not be read.
    pub fn decide(&mut self, consent_in: impl Fn(&Path) -> Consent) -> io::Result<()> {
        if let Consent::Unknown(folder) = &self.started
            && let decided @ (Consent::Given | Consent::Refused) = consent_in(folder)
        {
            self.add(Note::Started(decided))?;
        }
        for place in self.sorted.prompts..self.prompts.len() {
            if let Consent::Unknown(folder) = &self.prompts[place].consent
                && let decided @ (Consent::Given | Consent::Refused) = consent_in(folder)
            {
                self.add(Note::Decided(place, decided))?;
            }
        }
        Ok(())
    }

    /// From now on the harness's summaries of this session are dropped, since they cover all of it.
    pub fn note_gap(&mut self) -> io::Result<()> {
        if self.has_gap { Ok(()) } else { self.add(Note::Gap) }
    }

    pub fn has_gap(&self) -> bool {
        self.has_gap
    }

    pub(super) fn sorted(&self) -> &Sorted {
        &self.sorted
    }

    pub(super) fn note_sorted(&mut self, sorted: Sorted) -> io::Result<()> {
        self.add(Note::Sorted(sorted))
    }

    /// The prompts that have yet to be found in the transcript.
    pub(super) fn pending(&self) -> &[Prompt] {
        self.prompts.get(self.sorted.prompts..).unwrap_or_default()
    }

    /// Whether whatever comes next in the transcript may be kept.
    pub(super) fn is_settled(&self) -> bool {
        self.pending().is_empty() && !self.sorted.ends_off
    }

    /// Every prompt that has a note, found or not.
    pub(super) fn prompts(&self) -> &[Prompt] {
        &self.prompts
    }

    /// How the latest exchange stands.
    pub(super) fn consent_now(&self) -> Consent {
        if self.started != Consent::Given {
            return self.started.clone();
        }
        match self.pending().last() {
            Some(prompt) => prompt.consent.clone(),
            None if self.sorted.ends_off => Consent::Refused,
            None => Consent::Given,
        }
    }

    pub(super) fn list_if_undecided(&self) -> io::Result<()> {
        if self.is_undecided() { undecided::add(self.layout, &self.session) } else { Ok(()) }
    }

    fn is_undecided(&self) -> bool {
        let is_unknown = |consent: &Consent| matches!(consent, Consent::Unknown(_));
        is_unknown(&self.started) || self.pending().iter().any(|prompt| is_unknown(&prompt.consent))
    }

    fn path(&self) -> PathBuf {
        self.layout.off_record_dir().join(&*self.session)
    }

    /// Stands for a note that could not be written. A full disk still takes an empty file in a folder that is there.
    fn failure_mark(&self) -> PathBuf {
        self.layout.state_dir().join(format!("off-record-{}", self.session))
    }

    fn add_off_record(&mut self, note: Note) -> io::Result<()> {
        if let Err(error) = self.add(note) {
            files::open_private(&self.failure_mark())?;
            return Err(error);
        }
        self.list_if_undecided()
    }

    fn add(&mut self, note: Note) -> io::Result<()> {
        let folder = self.layout.off_record_dir();
        if !folder.is_dir() {
            files::create_ignored_dir(&folder)?;
        }
        files::append_line(&self.path(), &serde_json::to_string(&note)?)?;
        self.apply(note);
        Ok(())
    }

    fn apply(&mut self, note: Note) {
        match note {
            Note::Prompt(prompt) => {
                self.has_gap |= prompt.consent == Consent::Refused;
                self.prompts.push(prompt);
            }
            Note::Decided(place, consent) => {
                self.has_gap |= consent == Consent::Refused;
                if let Some(prompt) = self.prompts.get_mut(place) {
                    prompt.consent = consent;
                }
            }
            Note::Started(consent) => {
                self.has_gap |= consent == Consent::Refused;
                self.started = consent;
            }
            Note::Sorted(sorted) => self.sorted = sorted,
            Note::Gap => self.has_gap = true,
        }
    }
}

impl Prompt {
    pub fn is_off(&self) -> bool {
        self.consent != Consent::Given
    }
}

/// Enough to tell a session's prompts apart, and too little to confirm a guess at one.
pub(super) fn hash(prompt: &str) -> u32 {
    fingerprint(without_injections(prompt).split_whitespace()) as u32
}
