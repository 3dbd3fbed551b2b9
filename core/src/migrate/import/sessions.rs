//! Old summaries and transcripts, as sessions.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use signet_harness::files;
use signet_store::sessions::Past;
use signet_store::{DEFAULT_AGENT, SessionId, sessions};

use super::context::Import;
use super::old_store::OldStore;
use super::transcripts::{self, Found};
use super::{ImportError, Tally};

const BATCH_BYTES: usize = 1 << 20;

struct Batch<'a> {
    import: &'a Import<'a>,
    sessions: Vec<Past>,
    bytes: usize,
    tally: Tally,
}

pub(super) fn take(import: &Import, old: &OldStore, folder: &Path) -> Result<Tally, ImportError> {
    let mut batch = Batch { import, sessions: Vec::new(), bytes: 0, tally: Tally::of("sessions") };
    let Found { mut transcripts, summary_files } = transcripts::find(old, folder)?;
    let mut parents: HashMap<String, Vec<SessionId>> = HashMap::new();
    old.each(&["session_summary_children"], "SELECT * FROM session_summary_children", [], |row| {
        parents
            .entry(row.text("child_id").unwrap_or_default())
            .or_default()
            .extend(row.text("parent_id").map(SessionId::kept));
        Ok::<_, ImportError>(())
    })?;

    let mut summarised = HashSet::new();
    let mut is_new_summary = |past: &Past| {
        summarised.insert(files::sha256(past.summary.as_deref().unwrap_or_default().trim().as_bytes()))
    };
    // The newest of a session's summaries gets its transcript.
    let sql = "SELECT * FROM session_summaries ORDER BY depth, latest_at DESC";
    old.each(&["session_summaries"], sql, [], |row| {
        (import.advance)();
        let id = row.text("id").unwrap_or_default();
        let parents = parents.remove(&id).unwrap_or_default();
        let past = Past {
            id: SessionId::kept(id),
            summary: row.text("content"),
            parents,
            ..transcripts::described_by(&row)
        };
        is_new_summary(&past);
        let transcript = transcripts.remove(&past.key);
        batch.add(past, || transcript.map_or(Ok(Vec::new()), |it| it.turns(old)))
    })?;
    for file in summary_files {
        let Some(past) = transcripts::summary_in(&file)?.filter(&mut is_new_summary) else { continue };
        let transcript = transcripts.remove(&past.key);
        batch.add(past, || transcript.map_or(Ok(Vec::new()), |it| it.turns(old)))?;
    }
    for transcript in transcripts.into_values() {
        let id = SessionId::of(&transcript.session.harness, &transcript.session.key);
        batch.add(Past { id, ..transcript.session.clone() }, || transcript.turns(old))?;
    }
    batch.store()?;
    Ok(batch.tally)
}

impl Batch<'_> {
    fn add(
        &mut self,
        mut past: Past,
        turns: impl FnOnce() -> Result<Vec<(sessions::TurnKind, String)>, ImportError>,
    ) -> Result<(), ImportError> {
        let signet = self.import.signet;
        if self.import.ledger.knows(&past.id)? {
            self.tally.add(1, 0);
            return Ok(());
        }
        if signet.config().capture.in_doubt {
            self.tally.skip("until the `capture` settings are mended", 1);
            return Ok(());
        }
        // One with no project may tell of any, so it is filed under the workspace and not shown to all.
        let folder = past.project.take().map_or_else(
            || signet.workspace.root().display().to_string(),
            |named| named.folder.display().to_string(),
        );
        let project = self.import.project_of(folder.clone());
        if signet.excludes(&signet.host.resolve(folder, &signet.host.home), &project)? {
            self.tally.skip("in excluded projects", 1);
            return Ok(());
        }
        past.project = Some(project);
        past.agent.take_if(|agent| agent == DEFAULT_AGENT);
        if past.harness.is_empty() {
            past.harness = "unknown".into();
        }
        past.turns = turns()?;
        self.bytes +=
            past.turns.iter().map(|(_, text)| text).chain(&past.summary).map(String::len).sum::<usize>();
        self.sessions.push(past);
        if self.bytes >= BATCH_BYTES { self.store() } else { Ok(()) }
    }

    fn store(&mut self) -> Result<(), ImportError> {
        let batch = std::mem::take(&mut self.sessions);
        self.bytes = 0;
        let offered = batch.len();
        let taken =
            if self.import.dry_run { offered } else { sessions::import(&self.import.signet.store, batch)? };
        self.tally.taken += taken;
        self.tally.skip("empty", offered - taken);
        Ok(())
    }
}
