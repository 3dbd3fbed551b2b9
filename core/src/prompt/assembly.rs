//! The result of one assembly.

use std::fmt;
use std::rc::Rc;

use signet_harness::ToolSchema;

use super::error::Fault;
use super::section::About;

pub(super) const SEPARATOR: &str = "\n\n";

/// What a registry gives for one target. Changing it changes no later assembly.
#[derive(Debug, Clone, Default)]
pub struct Assembly {
    pub sections: Vec<Part>,
    pub contexts: Vec<Part>,
    pub tools: Vec<ToolSchema>,
    /// The sections that are not in the prompt, and why.
    pub left_out: Vec<LeftOut>,
    pub faults: Vec<Fault>,
}

/// A section or context with its text.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    pub about: Rc<About>,
    pub text: String,
    pub cut: Option<Cut>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cut {
    /// How many characters there were.
    pub from: usize,
    /// Its own budget would have allowed more.
    pub for_total: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct LeftOut {
    pub about: Rc<About>,
    pub reason: Reason,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reason {
    Empty,
    Broken,
    /// By the section of this origin.
    Shadowed(String),
    /// The section of this name stands alone.
    Complete(String),
    NoRoom,
    /// In the words of whoever left it out.
    Other(String),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("empty"),
            Self::Broken => f.write_str("broken"),
            Self::Shadowed(origin) => write!(f, "shadowed by {origin}"),
            Self::Complete(name) => write!(f, "`{name}` is complete"),
            Self::NoRoom => f.write_str("over the total budget"),
            Self::Other(why) => f.write_str(why),
        }
    }
}

impl Part {
    pub fn new(name: impl Into<String>, order: f64, origin: impl Into<String>, text: String) -> Self {
        let about = About { name: name.into(), order, origin: origin.into(), ..About::default() };
        Self { about: Rc::new(about), text, cut: None }
    }
}

impl Assembly {
    /// The prompt: the sections, with a blank line between them. Nothing is trimmed.
    pub fn text(&self) -> String {
        let texts: Vec<_> =
            self.sections.iter().map(|part| part.text.as_str()).filter(|text| !text.is_empty()).collect();
        texts.join(SEPARATOR)
    }

    /// The contexts as one text, for [`Seen::update`](super::Seen::update). Each has its name in front,
    /// since a bare value such as `main` says nothing.
    pub fn snapshot(&self) -> String {
        let named = self.contexts.iter().map(|part| format!("{}: {}", part.about.name, part.text));
        named.collect::<Vec<_>>().join(SEPARATOR)
    }

    /// Adds a section after those of the same or a lower order.
    pub fn insert(&mut self, part: Part) {
        let at = self.sections.iter().position(|other| other.about.order > part.about.order);
        self.sections.insert(at.unwrap_or(self.sections.len()), part);
    }
}
