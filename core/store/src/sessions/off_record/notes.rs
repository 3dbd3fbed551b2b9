//! What the hooks have noted of one session. It holds no text: a prompt is known by 32 bits of its hash.

use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use signet_harness::files;
use signet_harness::injected::without_injections;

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
    Sorted(Sorted),
    /// Something in the session's context is off the record.
    Gap,
}

/// How far the transcript has been sorted.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Sorted {
    /// So many of the prompts are accounted for.
    pub prompts: usize,
    /// The last exchange is off the record, and so is a reply that is written late.
    pub ends_off: bool,
    pub read: Cursor,
}

pub struct Notes {
    path: PathBuf,
    prompts: Vec<Prompt>,
    sorted: Sorted,
    has_gap: bool,
}

impl Notes {
    pub fn read(layout: &Layout, session: &SessionId) -> io::Result<Self> {
        let path = layout.off_record_dir().join(&**session);
        let lines = files::read_lines(&path)?;
        let mut notes = Self { path, prompts: Vec::new(), sorted: Sorted::default(), has_gap: false };
        lines.into_iter().for_each(|note| notes.apply(note));
        Ok(notes)
    }

    /// A prompt that may be kept needs a note only to end a stretch that may not.
    pub fn note_prompt(&mut self, text: &str, at: Timestamp, consent: Consent) -> io::Result<()> {
        if consent == Consent::Given && self.is_settled() {
            return Ok(());
        }
        self.add(Note::Prompt(Prompt { hash: hash(text), at, consent }))
    }

    /// Settles the prompts that were sent while the settings could not be read.
    pub fn decide(&mut self, consent_in: impl Fn(&Path) -> Consent) -> io::Result<()> {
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

    pub(super) fn has_gap(&self) -> bool {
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

    /// Whether the latest exchange is off the record.
    pub(super) fn is_off_now(&self) -> bool {
        self.pending().last().map_or(self.sorted.ends_off, Prompt::is_off)
    }

    fn add(&mut self, note: Note) -> io::Result<()> {
        if let Some(folder) = self.path.parent().filter(|folder| !folder.is_dir()) {
            files::create_ignored_dir(folder)?;
        }
        files::append_line(&self.path, &serde_json::to_string(&note)?)?;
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
