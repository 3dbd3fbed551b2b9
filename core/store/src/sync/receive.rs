//! Taking in the files that are new in the folder.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use signet_harness::text;

use super::folder::Listing;
use super::incoming::Intake;
use super::record::{self, Record, SESSION_PART};
use super::state::Sync;
use super::{file, local, project_erasure};
use crate::error::StoreError;
use crate::memory::{self, MemoryError, snapshot};
use crate::project::Project;
use crate::{sessions, sql};

/// Each transaction rewrites much of the index, so they are few; but a hook waits for the one that is open.
const RECORDS_AT_A_TIME: usize = 5_000;
const ERASURES_AT_A_TIME: usize = 200;
const CACHE_KILOBYTES: i32 = 16_000;

struct NewFile {
    path: PathBuf,
    name: String,
    arrivals: Vec<(Record, Option<Project>)>,
    refusals: Vec<String>,
}

impl Sync<'_> {
    /// This machine's own files are read like any other, if it does not know them, as after a restore.
    pub fn receive(&mut self, listing: &Listing) -> Result<(), MemoryError> {
        let db = &self.store.open()?.db;
        // Ids are random, so a transaction touches most pages of each index, which should not be written twice.
        db.pragma_update(None, "cache_size", -CACHE_KILOBYTES).map_err(StoreError::from)?;
        self.taken =
            sql::rows(db, "SELECT name FROM sync_files", [], |row| row.get(0))?.into_iter().collect();
        let mut new_files = Vec::new();
        for (machine, names) in listing {
            for name in names {
                let is_wanted = !name.starts_with(SESSION_PART) || self.surroundings.carries_sessions();
                if is_wanted && !self.taken.contains(name) {
                    new_files.push((self.folder.path_of(machine).join(name), name.as_str()));
                }
            }
        }
        self.take_erasures(&new_files)?;
        self.take_files(new_files)?;
        for erasure in project_erasure::all(db)? {
            if !erasure.done.contains(&self.folder.machine) {
                let project = self.surroundings.project_for(&erasure.project)?;
                if self.excludes(&project)? || !erasure.binds(self.store, &project, &self.folder.machine)? {
                    erasure.spare(self.store, &project, &self.folder.machine)?;
                } else {
                    erasure.carry_out(self.store, &project, &self.folder.machine)?;
                    self.has_erased = true;
                }
            }
        }
        local::record_changes(self.store)?;
        if self.has_erased {
            self.store.derived(snapshot::retake(self.store))?;
            self.store.open()?.empty_log()?;
        }
        Ok(())
    }

    /// They go before all else, or a memory that repeats an erased one's text would take on its history.
    fn take_erasures(&mut self, files: &[(PathBuf, &str)]) -> Result<(), MemoryError> {
        let mut ids = BTreeSet::new();
        for (path, _) in files.iter().filter(|(_, name)| !name.starts_with(SESSION_PART)) {
            // What is wrong with a file or a record is told when the rest is taken.
            for line in file::read(path).unwrap_or_default() {
                if line.starts_with(r#"{"erased":"#)
                    && let Ok(Record::Erased(id)) = serde_json::from_str(&line)
                    && !self.store.was_erased(&id)?
                {
                    ids.insert(id);
                }
            }
        }
        for ids in Vec::from_iter(ids).chunks(ERASURES_AT_A_TIME) {
            let mut intake = Intake::default();
            memory::writing(self.store, |writer| {
                for id in ids {
                    match intake.take(self.store, writer, Record::Erased(id.clone()), None) {
                        Err(MemoryError::Invalid(_)) => {}
                        taken => taken?,
                    }
                }
                Ok(sessions::remove_files(self.store, &intake.erased_sessions)?)
            })?;
            self.outcome.received += intake.news;
            self.has_erased |= intake.has_erased;
        }
        Ok(())
    }

    fn take_files(&mut self, files: Vec<(PathBuf, &str)>) -> Result<(), MemoryError> {
        let (mut batch, mut records) = (Vec::new(), 0);
        for (path, name) in files {
            // Two machines often have the same file.
            if self.taken.contains(name) {
                continue;
            }
            let Some(file) = self.read(path, name)? else { continue };
            records += file.arrivals.len();
            batch.push(file);
            if name.starts_with(SESSION_PART) || records >= RECORDS_AT_A_TIME {
                self.take_batch(std::mem::take(&mut batch))?;
                records = 0;
            }
        }
        self.take_batch(batch)
    }

    /// `None` unless it is whole.
    fn read(&mut self, path: PathBuf, name: &str) -> Result<Option<NewFile>, StoreError> {
        let lines = match file::read(&path) {
            Ok(lines) => lines,
            Err(flaw) => {
                // Its machine may have just replaced it.
                if path.exists() {
                    self.outcome.faults.push(format!("`{}` {flaw}", path.display()));
                }
                return Ok(None);
            }
        };
        let mut refusals = Vec::new();
        let arrivals = self.arrivals(file::part_in(name).unwrap_or_default(), &lines, &mut refusals)?;
        self.taken.insert(name.into());
        Ok(Some(NewFile { path, name: name.into(), arrivals, refusals }))
    }

    /// In one transaction.
    fn take_batch(&mut self, mut files: Vec<NewFile>) -> Result<(), MemoryError> {
        if files.is_empty() {
            return Ok(());
        }
        let mut intake = Intake::default();
        memory::writing(self.store, |writer| {
            for file in &mut files {
                for (record, project) in file.arrivals.drain(..) {
                    match intake.take(self.store, writer, record, project) {
                        Err(MemoryError::Invalid(refusal)) => file.refusals.push(refusal),
                        taken => taken?,
                    }
                }
                sql::run(writer.db, "INSERT OR IGNORE INTO sync_files (name) VALUES (?)", [&file.name])?;
            }
            Ok(sessions::remove_files(self.store, &intake.erased_sessions)?)
        })?;
        for NewFile { path, refusals, .. } in files {
            if let Some(first) = refusals.first() {
                let records = text::counted(refusals.len(), "record", "records");
                self.outcome
                    .faults
                    .push(format!("`{}` has {records} that cannot be taken: {first}", path.display()));
            }
        }
        self.outcome.received += intake.news;
        self.has_erased |= intake.has_erased;
        Ok(())
    }

    /// The records among `lines` that may be news here, each with its project.
    fn arrivals(
        &mut self,
        part: &str,
        lines: &[String],
        refusals: &mut Vec<String>,
    ) -> Result<Vec<(Record, Option<Project>)>, StoreError> {
        let db = &self.store.open()?.db;
        let sql = "SELECT record FROM sync_records WHERE part = ?";
        let ours: HashSet<String> = sql::rows(db, sql, [part], |row| row.get(0))?.into_iter().collect();
        let mut erasures = project_erasure::all(db)?;
        erasures.retain(|erasure| erasure.done.contains(&self.folder.machine));
        let mut arrivals = Vec::new();
        for line in lines.iter().filter(|line| !ours.contains(*line)) {
            let mut record: Record = match serde_json::from_str(line) {
                Ok(record) => record,
                Err(error) => {
                    refusals.push(text::one_line(&error.to_string(), 100));
                    continue;
                }
            };
            if let Some(fault) = record.fault() {
                refusals.push(fault.into());
                continue;
            }
            if let Record::Agent(record::AgentRecord { agent, .. }) = &record
                && let Some(fault) = agent.1.as_ref().and_then(|agent| self.surroundings.fault_of(agent))
            {
                refusals.push(fault);
                continue;
            }
            if erasures.iter().any(|erasure| erasure.takes(&mut record)) {
                continue;
            }
            let project = record.place().map(|(identity, _)| self.project_for(identity)).transpose()?;
            if let Some(project) = &project
                && self.excludes(project)?
            {
                continue;
            }
            arrivals.push((record, project));
        }
        Ok(arrivals)
    }
}
