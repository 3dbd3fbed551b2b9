//! A memory, and what makes one fit to store.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Deserialize, Deserializer, Serialize};
use signet_harness::{Clock, text};
use unicode_normalization::UnicodeNormalization;

use crate::assertions::Assertion;
use crate::caller::Caller;
use crate::ids::{MemoryId, SessionId};
use crate::project::Project;
use crate::secrets::{MARK, Redactor};
use crate::shelf::MIRROR_OF;
use crate::sql::fingerprint;

/// In characters.
pub const LONGEST_CONTENT: usize = 100_000;
const LONGEST_LABEL: usize = 200;
const MOST_TAGS: usize = 100;
const MOST_ASSERTIONS: usize = 500;
/// A memory must be twice as important to outrank one that is so many days newer.
const HALF_LIFE_DAYS: f64 = 60.0;

/// A memory, which is also a row of `signet memory export`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// Left empty, it is chosen when the memory is stored.
    pub id: MemoryId,
    pub content: String,
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(deserialize_with = "list_or_commas")]
    pub tags: Vec<String>,
    /// From 0 to 1.
    pub importance: f64,
    pub pinned: bool,
    /// A global memory has none.
    pub project: Option<Project>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// Only `agent` sees it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
    /// It follows a file in the memory of the harness `who`, and cannot be changed here.
    #[serde(skip_deserializing, skip_serializing_if = "std::ops::Not::not")]
    pub mirrored: bool,
    /// Its origin: `user`, a harness's id, or any other name.
    pub who: String,
    /// Signet's id for the session that stored it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<SessionId>,
    /// Left at the start of 1970, it is the time of storing.
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forgotten_at: Option<Timestamp>,
    /// What it was before each change, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<Revision>,
    /// What it adds to the graph. Lists and searches leave this empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assertions: Vec<Assertion>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    pub until: Timestamp,
    pub reason: String,
    pub content: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub tags: Vec<String>,
    pub importance: f64,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            id: MemoryId::default(),
            content: String::new(),
            kind: "fact".into(),
            tags: Vec::new(),
            importance: 0.7,
            pinned: false,
            project: None,
            agent: None,
            private: false,
            mirrored: false,
            who: "user".into(),
            session: None,
            created_at: Timestamp::UNIX_EPOCH,
            updated_at: Timestamp::UNIX_EPOCH,
            forgotten_at: None,
            history: Vec::new(),
            assertions: Vec::new(),
        }
    }
}

impl Memory {
    /// A new memory of the caller's: its project's, unless the caller remembers globally.
    pub fn by(caller: &Caller, content: String) -> Self {
        Self {
            content,
            project: if caller.remembers_globally { None } else { Some(caller.project.clone()) },
            agent: caller.agent.clone(),
            who: caller.harness.unwrap_or("user").into(),
            session: caller.session_id(),
            ..Self::default()
        }
    }

    /// Whose shelf it lies on, if not everyone's.
    pub(super) fn owner(&self) -> Option<String> {
        if self.mirrored {
            Some(format!("{MIRROR_OF}{}", self.who))
        } else if self.private {
            self.agent.clone()
        } else {
            None
        }
    }

    /// Takes on the pin and the tags of another memory that says the same.
    pub(super) fn absorb(&mut self, other: &Self) {
        self.pinned |= other.pinned;
        for tag in other.tags.iter().flat_map(|tags| split_tags(tags)) {
            if !self.tags.contains(&tag) {
                self.tags.push(tag);
            }
        }
    }

    pub fn version(&self) -> usize {
        self.history.len() + 1
    }

    /// A list item for the model, with at most `width` characters of the content.
    pub fn item(&self, clock: &Clock, width: usize) -> String {
        let content = text::one_line(&self.content, width);
        let when = if self.pinned { "pinned".into() } else { clock.show_date(self.created_at) };
        let origin = if self.mirrored { format!(", from the memory of {}", self.who) } else { String::new() };
        let rest = if content.ends_with('…') {
            format!("; the rest: `signet memory get {}`", self.id)
        } else {
            String::new()
        };
        format!("- {content} ({when}{origin}{rest})")
    }

    /// The reverse of [`Memory::item`]. Only an item that was cut short has its id.
    pub(super) fn from_item(line: &str, zone: &TimeZone) -> Option<Self> {
        let (content, about) = line.strip_prefix("- ")?.strip_suffix(')')?.rsplit_once(" (")?;
        let (when, id) = about.split_once("; the rest: `signet memory get ").unwrap_or((about, ""));
        let memory = Self { id: id.trim_end_matches('`').into(), content: content.into(), ..Self::default() };
        if when == "pinned" {
            return Some(Self { pinned: true, ..memory });
        }
        let created_at = zone.to_timestamp(when.parse::<Date>().ok()?.at(12, 0, 0, 0)).ok()?;
        Some(Self { created_at, ..memory })
    }

    /// Whether the content, as it was stored, lost anything of `given` to redaction.
    pub fn was_redacted_from(&self, given: &str) -> bool {
        self.content.matches(MARK).count() > given.matches(MARK).count()
    }

    /// Tidies and redacts every text, fills in the times, and checks the limits.
    pub(crate) fn prepare(&mut self, redactor: &Redactor, now: Timestamp) -> Result<(), String> {
        if text::chars(&self.content) > LONGEST_CONTENT {
            return Err(format!("`content` is over the limit of {LONGEST_CONTENT} characters"));
        }
        let label = |label: &str| text::one_line(&redactor.text(label), LONGEST_LABEL);
        self.content = redactor.text(&text::normalise(&self.content));
        self.kind = label(&self.kind);
        if self.kind.is_empty() {
            self.kind = Self::default().kind;
        }
        self.who = label(&self.who);
        let tags: indexmap::IndexSet<_> =
            self.tags.iter().flat_map(|tags| split_tags(tags)).map(|tag| label(&tag)).collect();
        self.tags = tags.into_iter().collect();
        for revision in &mut self.history {
            let texts = [&mut revision.content, &mut revision.reason, &mut revision.kind];
            texts.into_iter().chain(&mut revision.tags).for_each(|text| *text = redactor.text(text));
        }
        if self.created_at == Timestamp::UNIX_EPOCH {
            self.created_at = now;
        }
        self.updated_at = self.updated_at.max(self.created_at);
        self.assertions.iter_mut().try_for_each(|assertion| assertion.prepare(redactor))?;

        let is_plain = |c: char| c.is_alphanumeric() || "-_.:".contains(c);
        Err(match self {
            _ if self.content.is_empty() => "`content` is missing or empty".into(),
            _ if !(0.0..=1.0).contains(&self.importance) => "`importance` must be from 0 to 1".into(),
            _ if self.tags.len() > MOST_TAGS => format!("a memory has at most {MOST_TAGS} tags"),
            _ if self.assertions.len() > MOST_ASSERTIONS => {
                format!("a memory asserts at most {MOST_ASSERTIONS} things")
            }
            _ if self.private && self.agent.as_deref().is_none_or(str::is_empty) => {
                "a `private` memory needs an `agent`".into()
            }
            _ if self.id.len() > LONGEST_LABEL || !self.id.chars().all(is_plain) => {
                format!("an `id` has at most {LONGEST_LABEL} letters, digits and `-_.:`")
            }
            _ => return Ok(()),
        })
    }

    /// Texts that differ only in spacing, letter case or a full stop are the same memory.
    pub(super) fn fingerprint(&self) -> i64 {
        let composed: String = self.content.nfc().collect();
        fingerprint(composed.to_lowercase().trim_end_matches(['.', '!']).split_whitespace())
    }

    /// The logarithm of importance halved with age, less a term that all memories share. So the order
    /// never changes with the clock, and an index can hold it: the column `standing`.
    pub(super) fn rank(&self) -> f64 {
        self.importance.max(0.01).log2() + self.updated_at.as_second() as f64 / (86_400.0 * HALF_LIFE_DAYS)
    }

    pub(crate) fn searchable_text(&self) -> String {
        format!("{} {}", self.content, self.tags.join(" "))
    }
}

/// `a, b` as its tags. Models also send a list as text: `["a", "b"]`, `['a', 'b']` or `[a, b]`.
pub fn split_tags(text: &str) -> Vec<String> {
    let list = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let tags = list.unwrap_or(text).split(',').map(str::trim);
    let tags = tags.map(|tag| if list.is_some() { tag.trim_matches(['"', '\'']).trim() } else { tag });
    tags.filter(|tag| !tag.is_empty()).map(str::to_owned).collect()
}

fn list_or_commas<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    Ok(Option::<Tags>::deserialize(from)?.map(Tags::into_vec).unwrap_or_default())
}

/// Tags as people and models write them.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected tags, as a list or separated by commas")]
pub enum Tags {
    List(Vec<String>),
    Commas(String),
}

impl Tags {
    pub fn into_vec(self) -> Vec<String> {
        match self {
            Self::List(tags) => tags,
            Self::Commas(tags) => split_tags(&tags),
        }
    }
}
