//! What doctor finds.

use std::collections::BTreeMap;

use serde::Serialize;
use signet_harness::hint::Hint;

use crate::hook::journal::Note;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub harnesses: Vec<HarnessRow>,
    pub checks: Vec<Check>,
    pub problems: Vec<Finding>,
    /// Worth knowing, but nothing is broken.
    pub notes: Vec<Finding>,
    /// By harness, after a live check.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live: Option<BTreeMap<&'static str, Live>>,
}

/// How a real turn went.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Live {
    /// `parts` names what was looked for. A briefing that is turned off, for instance, is not.
    Arrived {
        parts: Vec<&'static str>,
    },
    Failed,
    Skipped,
}

impl Serialize for Live {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(match self {
            Self::Arrived { .. } => "arrived",
            Self::Failed => "failed",
            Self::Skipped => "skipped",
        })
    }
}

/// The state of one part of the workspace, in a few words.
#[derive(Debug, Serialize)]
pub struct Check {
    pub subject: &'static str,
    pub state: String,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Finding {
    /// A harness's id, or a check's subject.
    pub subject: &'static str,
    pub message: String,
    pub fix: String,
}

#[derive(Debug, Serialize)]
pub struct HarnessRow {
    pub id: &'static str,
    pub title: &'static str,
    pub found: bool,
    pub version: Option<String>,
    pub connector: ConnectorState,
    pub approvals: Option<Approvals>,
    /// How `AGENTS.md` arrives.
    pub instructions: Option<String>,
    /// With the route as its detail.
    pub last_briefed: Option<Note>,
    pub last_fault: Option<Note>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "&'static str")]
pub enum ConnectorState {
    Absent,
    Current,
    Broken,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "&'static str")]
pub enum Approvals {
    NotNeeded,
    Given,
    Missing,
}

impl From<ConnectorState> for &'static str {
    fn from(connection: ConnectorState) -> Self {
        match connection {
            ConnectorState::Absent => "not connected",
            ConnectorState::Current => "current",
            ConnectorState::Broken => "needs repair",
        }
    }
}

impl From<Approvals> for &'static str {
    fn from(approvals: Approvals) -> Self {
        match approvals {
            Approvals::NotNeeded => "not needed",
            Approvals::Given => "given",
            Approvals::Missing => "missing",
        }
    }
}

impl Report {
    pub(super) fn check(&mut self, subject: &'static str, state: impl Into<String>) {
        self.checks.push(Check { subject, state: state.into() });
    }

    pub(super) fn problem(
        &mut self,
        subject: &'static str,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) {
        let finding = Finding { subject, message: message.into(), fix: fix.into() };
        if !self.problems.contains(&finding) {
            self.problems.push(finding);
        }
    }

    pub(super) fn note(&mut self, subject: &'static str, message: impl Into<String>, fix: impl Into<String>) {
        self.notes.push(Finding { subject, message: message.into(), fix: fix.into() });
    }

    /// The value, with a failure reported as a problem.
    pub(super) fn attempt<T>(&mut self, subject: &'static str, result: Result<T, impl Hint>) -> Option<T> {
        result
            .map_err(|error| self.problem(subject, error.to_string(), error.hint().unwrap_or_default()))
            .ok()
    }
}

pub(super) fn listed(mut items: Vec<String>) -> String {
    const SHOWN: usize = 3;
    let more = items.len().saturating_sub(SHOWN);
    items.truncate(SHOWN);
    items.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
}
