//! Writing this machine's files.

use std::collections::HashSet;

use rusqlite::params;
use signet_harness::files;

use super::file;
use super::folder::Listing;
use super::record::{Record, SESSION_PART};
use super::state::Sync;
use super::table::Row;
use super::versioned::as_json;
use crate::error::StoreError;
use crate::ids::ProjectId;
use crate::sessions::Portable;
use crate::{checkouts, sql};

impl Sync<'_> {
    /// A part's new file is whole before its old one goes, and no file goes whose records have not been taken in.
    pub fn send(&mut self, listing: &mut Listing) -> Result<(), StoreError> {
        let (database, own) = (self.store.open()?, listing.entry(self.folder.machine.clone()).or_default());
        let sql = "SELECT part, file, changes FROM sync_parts";
        let parts = sql::rows(&database.db, sql, [], |row| <(String, Option<String>, i64)>::try_from(row))?;
        let (mut current, mut composed) = (HashSet::new(), Vec::new());
        for (part, old_file, changes) in parts {
            if changes == 0 && old_file.as_ref().is_none_or(|name| own.contains(name)) {
                current.extend(old_file);
                continue;
            }
            let lines = self.lines_of(&part)?;
            let mut new_file = None;
            if !lines.is_empty() {
                let (name, text) = file::compose(&part, &lines);
                if old_file.as_ref() != Some(&name) || !own.contains(&name) {
                    files::write_atomic(&self.folder.own_file(&name), text.as_bytes())?;
                    self.outcome.files_written += 1;
                }
                own.insert(name.clone());
                current.insert(name.clone());
                new_file = Some(name);
            }
            composed.push((part, new_file, changes));
        }
        if !composed.is_empty() {
            database.write(|db| {
                for (part, name, changes) in &composed {
                    let sql = "UPDATE sync_parts SET file = ?2, changes = changes - ?3 WHERE part = ?1";
                    sql::run(db, sql, params![part, name, changes])?;
                    sql::run(db, "INSERT OR IGNORE INTO sync_files SELECT ?1 WHERE ?1 NOT NULL", [name])?;
                }
                Ok::<_, StoreError>(())
            })?;
        }

        let is_spent = |name: &String| {
            self.taken.contains(name)
                || name.starts_with(SESSION_PART) && !self.surroundings.carries_sessions()
        };
        for name in own.extract_if(.., |name| !current.contains(name) && is_spent(name)) {
            files::optional(fs_err::remove_file(self.folder.own_file(name)))?;
        }
        Ok(())
    }

    fn lines_of(&mut self, part: &str) -> Result<Vec<String>, StoreError> {
        let db = &self.store.open()?.db;
        let is_session = part.starts_with(SESSION_PART);
        if is_session && !self.surroundings.carries_sessions() {
            return Ok(Vec::new());
        }
        let sql = "SELECT project, record FROM sync_records WHERE part = ? ORDER BY key";
        let mut lines = Vec::new();
        for (project, line) in sql::rows(db, sql, [part], |row| <(ProjectId, String)>::try_from(row))? {
            let is_excluded = match self.excluded.get(&project) {
                Some(is_excluded) => *is_excluded,
                None => !project.is_empty() && self.excludes(&checkouts::project(db, project)?)?,
            };
            if !is_excluded {
                lines.push(line);
            }
        }
        if is_session && !lines.is_empty() {
            return Ok(Vec::from_iter(self.session_line(part)?));
        }
        Ok(lines)
    }

    /// The session's record, with its turns.
    fn session_line(&self, part: &str) -> Result<Option<String>, StoreError> {
        let db = &self.store.open()?.db;
        let Some(Row { record: Record::Session(mut record), .. }) =
            Row::such_that(db, "part = ?", [part])?.pop()
        else {
            return Ok(None);
        };
        // An exclusion may cover only the folder in which it ran.
        if let Some((folder, project)) = Portable::place(db, &record.id)?
            && self.surroundings.excludes(&folder, &project)?
        {
            return Ok(None);
        }
        let Some(session) = self.store.read(|db| Portable::of(db, &record.id))? else { return Ok(None) };
        record.session = Some(Box::new(session));
        Ok(Some(as_json(&Record::Session(record))))
    }
}
