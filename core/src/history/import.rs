//! Taking in what a survey has found. Each session is stored in small transactions, so it is safe to stop.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use signet_harness::text::counted;
use signet_harness::{Entry, EntryKind, Role, Transcript, Work};
use signet_store::imported::Ledger;
use signet_store::memory::MemoryError;
use signet_store::sessions::{self, Known, Notes, Occasion, Source};
use signet_store::{Caller, StoreError};

use super::reading::Found;
use super::survey::{Pending, Survey};
use super::unnoted;
use crate::capture::work::Places;
use crate::signet::Signet;
use crate::{archive, capture, mirror};

/// What becomes of the turns that release 0.1.0 missed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unnoted {
    Import,
    Leave,
}

#[derive(Debug, Default)]
pub struct Imported {
    pub sessions: usize,
    pub turns: usize,
    /// A sentence for each session that could not be read to its end.
    pub faults: Vec<String>,
}

impl Imported {
    /// A sentence for the sessions and one for the memories, where `survey` found any.
    pub fn describe(&self, survey: &Survey) -> Vec<String> {
        let mut lines = Vec::new();
        if self.sessions > 0 {
            let sessions = counted(self.sessions, "session", "sessions");
            lines.push(format!("Imported {sessions} with {}.", counted(self.turns, "turn", "turns")));
        } else if survey.tallies.values().any(|tally| tally.sessions > 0) {
            lines.push("Those sessions held nothing new.".into());
        }
        if let memories @ 1.. = survey.tallies.values().map(|tally| tally.memories).sum() {
            lines.push(format!("Mirrored {}.", counted(memories, "memory", "memories")));
        }
        for connector in &survey.mirrors {
            lines.push(format!(
                "{}'s own notes are mirrored from now on. `capture: {{mirror: false}}` in `agent.yaml` stops that.",
                connector.title()
            ));
        }
        lines
    }
}

/// `progress` is told how many sessions are done, of how many.
pub fn import(
    signet: &Signet,
    survey: &Survey,
    unnoted: Unnoted,
    progress: &dyn Fn(u64, u64),
) -> Result<Imported, MemoryError> {
    capture::decide_waiting(signet)?;
    let known = Known::new(&signet.store)?;
    let (ledger, mut imported) = (Ledger::new(&signet.store), Imported::default());
    for (Pending { found, news }, done) in survey.pending.iter().zip(1..) {
        let left =
            survey.unnoted_time.as_ref().filter(|_| news.unnoted_turns > 0 && unnoted == Unnoted::Leave);
        if left.is_some() && !news.has_noted {
            continue;
        }
        match import_session(signet, found, &known, left) {
            Ok(turns) => {
                imported.sessions += usize::from(turns > 0);
                imported.turns += turns;
                if left.is_none() {
                    ledger.note(&[found.stamp()])?;
                }
            }
            Err(StoreError::Io(error)) => imported.faults.push(format!("{}: {error}", found.name())),
            Err(error) => return Err(error.into()),
        }
        progress(done, survey.pending.len() as u64);
    }
    if signet.store.exists()? {
        ledger.note(&survey.complete)?;
    }
    for connector in &survey.mirrors {
        mirror::note_consent(signet, *connector)?;
    }
    mirror::follow_all(signet)?;
    Ok(imported)
}

/// Gives the number of turns that were new. What was said in the time that is `left` stays out.
fn import_session(
    signet: &Signet,
    found: &Found,
    known: &Known,
    left: Option<&RangeInclusive<Timestamp>>,
) -> Result<usize, StoreError> {
    let Found { connector, session } = found;
    let caller = Caller {
        harness: Some(connector.id()),
        session: Some(session.key.clone()),
        cwd: session.cwd.clone(),
        project: signet.projects().project_of(session)?,
        projects_above: Vec::new(),
        remembers_globally: false,
        agent: None,
        role: Role::Lead,
        model: None,
    };
    let places = Places::new(signet, &session.cwd);
    let source = Source {
        harness: connector.id(),
        key: &session.key,
        parse: &|record| found.entries(record),
        place: &|file| places.of(file),
        occasion: Occasion::Import,
    };
    let mut extra = session.extra.clone();
    let branch = signet.projects().branch_in(&session.cwd, session.changed);
    extra.extend(branch.map(|branch| Entry::work(Work::Branch(branch))));

    let known = known.session(connector.id(), &session.key)?;
    let mut added = 0;
    let transcript = match (archive::plain_file(session), left) {
        // What was missed lies before capture's place in the file. The end comes first, to settle a provisional reply.
        (Some(path), None) if known.is_from_first_release => {
            let end = Transcript::File { path: path.into(), extra: Vec::new() };
            added = sessions::capture(&signet.store, &caller, source, end)?;
            let mut entries = found.all_entries(extra, &known)?;
            entries.retain(|entry| !needs_its_order(&entry.kind));
            Transcript::Entries(entries)
        }
        // Capture keeps its place in the file, from which the session's hooks go on.
        (Some(path), None) => Transcript::File { path: path.into(), extra },
        (_, None) => Transcript::Entries(found.all_entries(extra, &known)?),
        (_, Some(time)) => {
            Notes::read(&signet.store.layout, &found.id())?.note_gap()?;
            let mut entries = found.all_entries(extra, &known)?;
            entries.retain(|entry| {
                matches!(entry.kind, EntryKind::Provenance(_)) || !unnoted::covers(time, entry)
            });
            Transcript::Entries(entries)
        }
    };
    Ok(added + sessions::capture(&signet.store, &caller, source, transcript)?)
}

/// Taken in after later entries, these would undo them.
fn needs_its_order(entry: &EntryKind) -> bool {
    matches!(entry, EntryKind::Step { .. } | EntryKind::Rewind(_) | EntryKind::Work(Work::Tasks(_)))
}
