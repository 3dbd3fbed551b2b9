//! Erasing a project on every machine. Each erases all that it has of the project, but for the records that were
//! made by someone who knew of the erasure.

use std::path::Path;

use rusqlite::Connection;
use signet_harness::text;

use super::naming;
use super::record::{ProjectErasure, Record};
use super::table::{self, Row};
use super::versioned::unite;
use crate::error::StoreError;
use crate::ids::ProjectId;
use crate::memory::MemoryError;
use crate::project::{Identity, Project};
use crate::store::Store;
use crate::{checkouts, projects, sql};

const IS_ERASURE: &str = "key >= 'project ' AND key < 'project!'";

pub(super) fn all(db: &Connection) -> Result<Vec<ProjectErasure>, StoreError> {
    let erasure =
        |row: Row| if let Record::ErasedProject(erasure) = row.record { Some(erasure) } else { None };
    Ok(Row::such_that(db, IS_ERASURE, [])?.into_iter().filter_map(erasure).collect())
}

/// The ids of all that this machine has heard of.
pub(super) fn known(db: &Connection) -> Result<Vec<String>, StoreError> {
    let sql = format!("SELECT substr(key, 9) FROM sync_records WHERE {IS_ERASURE} ORDER BY key");
    sql::rows(db, &sql, [], |row| row.get(0))
}

/// Call it before the project is erased on `machine`, which is this one.
pub fn note_project_erasure(store: &Store, project: &Project, machine: &str) -> Result<(), StoreError> {
    table::create(store)?;
    store.open()?.write_durably(|db| {
        let Some(identity) = naming::identity(db, &store.layout, Some(project))? else { return Ok(()) };
        let erasure = ProjectErasure {
            id: text::random_hex(6)?,
            project: identity,
            machines: sql::rows(db, "SELECT id FROM sync_machines ORDER BY id", [], |row| row.get(0))?,
            done: vec![machine.into()],
        };
        for fact in Row::such_that(db, "project = ? AND key LIKE 'fact %'", [&project.id])? {
            fact.delete(db)?;
        }
        Row::of(Record::ErasedProject(erasure), ProjectId::default()).save(db)
    })
}

impl ProjectErasure {
    /// Whether a record that arrives is from before this.
    pub fn takes(&self, record: &mut Record) -> bool {
        record
            .place()
            .is_some_and(|(project, after)| is_same(project, &self.project) && !after.contains(&self.id))
    }

    /// Whether `machine`, which is this one, shared the folder then, and `project` is the very one that was erased.
    /// A plain folder there may be just a part of a repository here.
    pub fn binds(&self, store: &Store, project: &Project, machine: &str) -> Result<bool, StoreError> {
        let ours = checkouts::identity(&store.open()?.db, &store.layout, project)?;
        let is_only_a_part = !self.project.repository.is_known()
            && ours.folder != self.project.folder
            && Path::new(&self.project.folder).starts_with(&ours.folder);
        Ok(!is_only_a_part && self.machines.iter().any(|other| other == machine))
    }

    /// Keeps what this machine has of `project`, as records that outlast the erasure.
    pub fn spare(self, store: &Store, project: &Project, machine: &str) -> Result<(), StoreError> {
        store.open()?.write(|db| {
            for mut row in Row::such_that(db, "project = ?", [&project.id])? {
                if let Some((_, after)) = row.record.place() {
                    unite(after, std::slice::from_ref(&self.id));
                    row.save(db)?;
                }
            }
            self.note_done(db, machine)
        })
    }

    /// Erases what this machine has of `project`, but for the records that outlast the erasure.
    pub fn carry_out(self, store: &Store, project: &Project, machine: &str) -> Result<(), MemoryError> {
        let (database, mut later) = (store.open()?, Vec::new());
        database.write(|db| {
            for mut row in Row::such_that(db, "project = ?", [&project.id])? {
                let key = row.record.key();
                let Some((_, after)) = row.record.place() else { continue };
                if after.contains(&self.id) {
                    later.extend(key.split_once(' ').map(|(_, id)| id.to_owned()));
                } else if matches!(row.record, Record::Fact(_)) {
                    row.delete(db)?;
                }
            }
            Ok::<_, StoreError>(())
        })?;
        projects::erase_all_but(store, project, &later)?;
        Ok(database.write(|db| self.note_done(db, machine))?)
    }

    fn note_done(mut self, db: &Connection, machine: &str) -> Result<(), StoreError> {
        unite(&mut self.done, &[machine.into()]);
        Row::of(Record::ErasedProject(self), ProjectId::default()).save(db)
    }
}

fn is_same(a: &Identity, b: &Identity) -> bool {
    match (&a.repository.origin, &b.repository.origin) {
        (Some(ours), Some(theirs)) => ours == theirs,
        _ => a.folder == b.folder && a.repository.root_commit == b.repository.root_commit,
    }
}
