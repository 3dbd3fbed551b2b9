//! One sync: record what has changed here, take in the files that are new, and write the parts that have changed.

use std::collections::{BTreeSet, HashMap, HashSet};

use rusqlite::params;

use super::folder::{Folder, Listing};
use super::record::{self, Record, SESSION_PART};
use super::state::{Outcome, Surroundings, Sync};
use super::{file, local, table};
use crate::error::StoreError;
use crate::memory::MemoryError;
use crate::sql::{self, Time, fingerprint};
use crate::store::Store;

/// The caller sees to it that only one runs at a time, and that the folder is there.
pub fn run(store: &Store, folder: &Folder, surroundings: &dyn Surroundings) -> Result<Outcome, MemoryError> {
    table::create(store)?;
    let mut sync = Sync {
        store,
        folder,
        surroundings,
        projects: HashMap::new(),
        excluded: HashMap::new(),
        taken: HashSet::new(),
        has_erased: false,
        outcome: Outcome::default(),
    };
    sync.follow_settings()?;
    if table::has_changes(&store.open()?.db)? {
        surroundings.refresh_projects();
        local::record_changes(store)?;
    }
    folder.enter()?;
    let mut listing = folder.list()?;
    sync.receive(&listing)?;
    sync.send(&mut listing)?;
    sync.note_machines(&listing)?;
    Ok(sync.outcome)
}

/// The machines whose files still hold a memory or a session that was erased.
pub fn machines_holding(folder: &Folder, id: &str) -> Result<Vec<String>, StoreError> {
    let (memory_part, session_part) = (record::part_of(id), format!("{SESSION_PART}{id}"));
    let is_its_record =
        |line: &String| matches!(serde_json::from_str(line), Ok(Record::Memory(it)) if *it.id == *id);
    let mut holders = Vec::new();
    for (machine, names) in folder.list()? {
        let holds = |name: &String| match file::part_in(name) {
            Some(part) if part == memory_part => file::read(&folder.path_of(&machine).join(name))
                .map_or(true, |lines| lines.iter().any(is_its_record)),
            part => part == Some(&session_part),
        };
        if names.iter().any(holds) {
            holders.push(folder.name_of(&machine));
        }
    }
    Ok(holders)
}

impl Sync<'_> {
    /// Other settings let other records in and out, so all files are read and composed again.
    fn follow_settings(&self) -> Result<(), StoreError> {
        let (database, settings) = (self.store.open()?, fingerprint([self.surroundings.settings().as_str()]));
        if sql::row(&database.db, "SELECT fingerprint FROM sync_settings", [], |row| row.get(0))?
            == Some(settings)
        {
            return Ok(());
        }
        database.write(|db| {
            db.execute_batch("DELETE FROM sync_settings; DELETE FROM sync_files; UPDATE sync_parts SET changes = changes + 1")?;
            sql::run(db, "INSERT INTO sync_settings (fingerprint) VALUES (?)", [settings]).map(drop)
        })
    }

    /// Also forgets the names of files that are gone.
    fn note_machines(&self, listing: &Listing) -> Result<(), StoreError> {
        let database = self.store.open()?;
        let sql = "SELECT id, listing FROM sync_machines";
        let known: BTreeSet<(String, i64)> =
            sql::rows(&database.db, sql, [], |row| row.try_into())?.into_iter().collect();
        let seen = |(machine, names): (&String, &BTreeSet<String>)| {
            (machine.clone(), fingerprint(names.iter().map(String::as_str)))
        };
        let now: BTreeSet<_> = listing.iter().map(seen).collect();
        if now == known {
            return Ok(());
        }
        database.write(|db| {
            for (machine, _) in known.difference(&now) {
                sql::run(db, "DELETE FROM sync_machines WHERE id = ?", [machine])?;
            }
            for (machine, files) in now.difference(&known) {
                let sql = "INSERT INTO sync_machines (id, name, listing, heard) VALUES (?, ?, ?, ?)";
                sql::run(
                    db,
                    sql,
                    params![machine, self.folder.name_of(machine), files, Time(self.store.clock.now())],
                )?;
            }
            for name in self.taken.iter().filter(|name| listing.values().all(|names| !names.contains(*name)))
            {
                sql::run(db, "DELETE FROM sync_files WHERE name = ?", [name])?;
            }
            Ok(())
        })
    }
}
