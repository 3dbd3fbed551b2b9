//! An assembled briefing, with what could not be read for it.

use std::collections::HashSet;
use std::fmt;

use signet_harness::hint::Hint;
use signet_store::MemoryId;

use crate::prompt::Assembly;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Fault {
    pub source: FaultSource,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FaultSource {
    Store,
    /// The configuration, or a file or a command that it leads to.
    Workspace,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Fault {
    pub(super) fn of_workspace(fault: impl ToString) -> Self {
        Self { source: FaultSource::Workspace, message: fault.to_string() }
    }
}

#[derive(Debug, Default)]
pub struct Briefing {
    pub assembly: Assembly,
    /// What could not be read. The text names the first of these itself.
    pub faults: Vec<Fault>,
    pub(super) total: usize,
    /// The file and the scope of the setting that turns the briefing off, if one does.
    pub(super) turned_off_in: Option<String>,
    /// The id and the text of each memory that was put in.
    pub(super) memories: Vec<(MemoryId, String)>,
}

#[derive(Debug, thiserror::Error)]
#[error("{}", .0.join("\n"))]
pub struct Broken(pub(super) Vec<String>);

impl Hint for Broken {
    fn hint(&self) -> Option<String> {
        Some(
            "sessions get the rest until this is mended; `signet prompt --explain` shows what that is".into(),
        )
    }
}

impl Briefing {
    pub fn text(&self) -> String {
        self.assembly.text()
    }

    /// Why there is no text, if there is none.
    pub fn why_blank(&self) -> Option<String> {
        match &self.turned_off_in {
            Some(origin) => Some(format!("The briefing is turned off by `enabled: false` in {origin}.")),
            None if self.text().is_empty() => {
                Some("Every section of the briefing is empty or left out.".into())
            }
            None => None,
        }
    }

    /// What each fault says.
    pub fn messages(&self) -> Vec<String> {
        self.faults.iter().map(|fault| fault.message.clone()).collect()
    }

    /// Fails unless every source was read.
    pub fn check(&self) -> Result<(), Broken> {
        if self.faults.is_empty() { Ok(()) } else { Err(Broken(self.messages())) }
    }

    /// The ids of the memories that are still in `delivered` after every cut and rewrite.
    pub fn memories_in(&self, delivered: &str) -> Vec<MemoryId> {
        let lines: HashSet<_> = delivered.lines().collect();
        let kept = self.memories.iter().filter(|(_, line)| lines.contains(line.as_str()));
        kept.map(|(id, _)| id.clone()).collect()
    }
}
