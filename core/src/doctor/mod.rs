//! Finding out why a briefing would not arrive. Nothing here changes anything.

mod harness;
mod mounts;
mod stores;
mod workspace;

use serde::Serialize;

pub use harness::{Approvals, Connection, HarnessRow};

use crate::{Hint, Signet};

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub harnesses: Vec<HarnessRow>,
    pub checks: Vec<Check>,
    pub problems: Vec<Finding>,
    /// Worth knowing, but nothing is broken.
    pub notes: Vec<Finding>,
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

pub fn examine(signet: &Signet) -> Report {
    let mut report = Report::default();
    workspace::examine(signet, &mut report);
    stores::examine(signet, &mut report);
    harness::examine(signet, &mut report);
    report
}

impl Report {
    fn check(&mut self, subject: &'static str, state: impl Into<String>) {
        self.checks.push(Check { subject, state: state.into() });
    }

    fn problem(&mut self, subject: &'static str, message: impl Into<String>, fix: impl Into<String>) {
        let finding = Finding { subject, message: message.into(), fix: fix.into() };
        if !self.problems.iter().any(|known| known.message == finding.message) {
            self.problems.push(finding);
        }
    }

    fn note(&mut self, subject: &'static str, message: impl Into<String>, fix: impl Into<String>) {
        self.notes.push(Finding { subject, message: message.into(), fix: fix.into() });
    }

    /// The value, with a failure reported as a problem.
    fn attempt<T>(&mut self, subject: &'static str, result: Result<T, impl Hint>) -> Option<T> {
        let advice = |error: &dyn Hint| error.hint().unwrap_or_default().replace("nothing was changed; ", "");
        result.map_err(|error| self.problem(subject, error.to_string(), advice(&error))).ok()
    }
}
