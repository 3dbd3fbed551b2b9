//! Recording what an agent did. A command or an edit is a turn from the moment that it is called, since one that
//! is cut off has no outcome.

use std::collections::HashMap;

use jiff::Timestamp;
use signet_harness::{GitNews, Work, text};

use super::log::Log;
use super::{Turn, TurnKind, read};
use crate::error::StoreError;
use crate::secrets::Redactor;
use crate::sql::fingerprint;

/// In characters.
const LONGEST_COMMAND: usize = 500;
const LONGEST_PATH: usize = 300;
const LONGEST_NAME: usize = 120;
/// Of one call.
const MOST_FILES: usize = 100;
const MOST_COMMITS: usize = 5;
/// After a command, before each commit that it made.
const COMMITTED: &str = " # committed ";

/// The commits that a command's turn names, each as a short hash and a subject.
pub(super) fn commits_of(command: &Turn) -> impl Iterator<Item = &str> {
    command.text.split(COMMITTED).skip(1)
}

/// How a call ended.
#[derive(Clone)]
pub(super) struct Outcome {
    failed: bool,
    git: GitNews,
}

/// Gives each call among `work` the next outcome with its id, so that its turn is written only once.
pub(super) fn outcomes<'a>(work: impl DoubleEndedIterator<Item = Option<&'a Work>>) -> Vec<Option<Outcome>> {
    let mut later = HashMap::new();
    let outcome_of = |work: Option<&'a Work>| match work? {
        Work::Outcome { call, failed, git } => {
            later.insert(call, Outcome { failed: *failed, git: git.clone() });
            None
        }
        Work::Command { call, .. } | Work::Edit { call, .. } => later.get(call).cloned(),
        Work::Branch(_) | Work::Tasks(_) | Work::CutOff => None,
    };
    let mut outcomes: Vec<_> = work.rev().map(outcome_of).collect();
    outcomes.reverse();
    outcomes
}

pub(super) struct Recorder<'a> {
    pub redactor: &'a Redactor,
    /// A file's path relative to the project; `None` if it lies elsewhere.
    pub place: &'a dyn Fn(&str) -> Option<String>,
}

impl Recorder<'_> {
    /// `outcome` is that of a call, if it is known by now.
    pub fn record(
        &self,
        log: &mut Log,
        work: Work,
        at: Timestamp,
        outcome: Option<Outcome>,
    ) -> Result<(), StoreError> {
        match work {
            Work::Command { call, line } => self.command(log, &call, &line, at, outcome)?,
            Work::Edit { call, files } => self.edit(log, &call, &files, at, outcome)?,
            Work::Outcome { call, failed, git } => self.settle(log, &call, &Outcome { failed, git })?,
            Work::Branch(branch) => log.session.recap.branch = Some(self.line(&branch, LONGEST_NAME)),
            Work::Tasks(change) => {
                log.session.recap.change_tasks(change, |words| self.redactor.text(words));
                log.progress.landmarks.tasks = log.next_number()?;
            }
            Work::CutOff => log.session.recap.is_cut_off = true,
        }
        Ok(())
    }

    fn command(
        &self,
        log: &mut Log,
        call: &str,
        line: &str,
        at: Timestamp,
        outcome: Option<Outcome>,
    ) -> Result<(), StoreError> {
        if line.is_empty() {
            return Ok(());
        }
        let redacted = self.line(line, usize::MAX);
        let mut turn = Turn {
            number: 0,
            kind: TurnKind::Command,
            at,
            text: text::both_ends(&redacted, LONGEST_COMMAND),
        };
        if let Some(outcome) = &outcome {
            self.apply(log, &mut turn, outcome);
        }
        let number = log.push(turn.kind, at, turn.text)?;
        if outcome.is_none() {
            log.progress.landmarks.open_calls.push((fingerprint([call]), number));
        }
        Ok(())
    }

    fn apply(&self, log: &mut Log, command: &mut Turn, outcome: &Outcome) {
        if outcome.failed {
            command.kind = TurnKind::FailedCommand;
        }
        // Other commands may only have printed an old log.
        if command.text.contains("git ") {
            for commit in outcome.git.commits.iter().take(MOST_COMMITS) {
                command.text += &format!("{COMMITTED}{}", self.line(commit, LONGEST_NAME));
            }
            if let Some(branch) = &outcome.git.branch {
                log.session.recap.branch = Some(self.line(branch, LONGEST_NAME));
            }
        }
    }

    fn edit(
        &self,
        log: &mut Log,
        call: &str,
        files: &[String],
        at: Timestamp,
        outcome: Option<Outcome>,
    ) -> Result<(), StoreError> {
        if outcome.as_ref().is_some_and(|outcome| outcome.failed) {
            return Ok(());
        }
        for file in files.iter().filter_map(|file| (self.place)(file)).take(MOST_FILES) {
            let file = self.line(&file, LONGEST_PATH);
            // An agent edits one file many times in a row. An edit that may yet fail cannot stand for this one.
            if let Some(last) = log.last()?.filter(|last| last.kind == TurnKind::Edit && last.text == file)
                && log.progress.landmarks.open_calls.iter().all(|(_, number)| *number != last.number)
            {
                continue;
            }
            let number = log.push(TurnKind::Edit, at, file)?;
            if outcome.is_none() {
                log.progress.landmarks.open_calls.push((fingerprint([call]), number));
            }
        }
        Ok(())
    }

    /// Amends the turns of a call that an earlier transaction stored.
    fn settle(&self, log: &mut Log, call: &str, outcome: &Outcome) -> Result<(), StoreError> {
        if log.progress.landmarks.open_calls.is_empty() {
            return Ok(());
        }
        let call = fingerprint([call]);
        let settled: Vec<_> =
            log.progress.landmarks.open_calls.extract_if(.., |(open, _)| *open == call).collect();
        for (_, number) in settled {
            let Some(stored) = read::turn_numbered(log.db, &log.session, number)? else { continue };
            if stored.kind == TurnKind::Edit && outcome.failed {
                log.remove(std::slice::from_ref(&stored))?;
                let edits = read::last_of_kinds(log.db, &log.session, &[TurnKind::Edit], u32::MAX)?;
                log.session.recap.files.retain(|file| edits.iter().any(|edit| edit.text == *file));
            } else if stored.kind == TurnKind::Command {
                let mut amended = stored.clone();
                self.apply(log, &mut amended, outcome);
                if amended != stored {
                    log.remove(&[stored])?;
                    log.insert(amended)?;
                }
            }
        }
        Ok(())
    }

    /// Cutting first could leave half a secret.
    fn line(&self, text: &str, width: usize) -> String {
        text::one_line(&self.redactor.text(text), width)
    }
}
