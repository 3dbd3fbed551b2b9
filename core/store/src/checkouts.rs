//! The table of where each project lies. Deciding which project a folder is belongs to `core`.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, Row, params};
use signet_harness::files;

use crate::error::StoreError;
use crate::ids::ProjectId;
use crate::layout::Layout;
use crate::project::{Arrival, Checkout, Identity, Project, Repository, Sighting};
use crate::sql::{self, Named};
use crate::store::Store;

/// The checkouts that lie or lay in a folder, oldest first.
pub fn in_folder(store: &Store, folder: &Path) -> Result<Vec<Checkout>, StoreError> {
    store.read(|db| such_that(db, "folder = ?", [folder.to_string_lossy()]))
}

/// The checkouts that have or had this git folder, oldest first. It reads the whole table.
pub fn with_git_dir(store: &Store, git_dir: &Path) -> Result<Vec<Checkout>, StoreError> {
    store.read(|db| such_that(db, "git_dir = ?", [git_dir.to_string_lossy()]))
}

pub fn of_project(store: &Store, project: &ProjectId) -> Result<Vec<Checkout>, StoreError> {
    store.read(|db| such_that(db, "project = ?", [project]))
}

pub fn all(store: &Store) -> Result<Vec<Checkout>, StoreError> {
    store.read(|db| such_that(db, "TRUE", []))
}

/// Whether anything has ever been stored in the project.
pub fn has_rows(store: &Store, project: &ProjectId) -> Result<bool, StoreError> {
    store.read(|db| Ok(db.prepare_cached("SELECT 1 FROM shelves WHERE project = ?")?.exists([project])?))
}

/// Whether these folders have been searched for copies of each of the project's checkouts.
pub fn were_searched(store: &Store, project: &ProjectId, folders: &[PathBuf]) -> Result<bool, StoreError> {
    let sql = "SELECT count(*) > 0 AND count(*) = sum(searched IS ?) FROM checkouts WHERE project = ?";
    store.read(|db| {
        Ok(sql::row(db, sql, params![fingerprint_of(folders), project], |row| row.get(0))? == Some(true))
    })
}

pub fn note_search(store: &Store, project: &ProjectId, folders: &[PathBuf]) -> Result<(), StoreError> {
    let Some(database) = store.existing()? else { return Ok(()) };
    let sql = "UPDATE checkouts SET searched = ? WHERE project = ?";
    sql::run(&database.db, sql, params![fingerprint_of(folders), project]).map(drop)
}

fn fingerprint_of(folders: &[PathBuf]) -> i64 {
    sql::fingerprint(folders.iter().filter_map(|folder| folder.to_str()))
}

/// An id that no project has. It is the same each time, until a checkout is saved under it.
pub fn unused_id(store: &Store, folder: &Path) -> Result<ProjectId, StoreError> {
    let (mut id, mut count) = (ProjectId::from(folder.display().to_string()), 1);
    while !of_project(store, &id)?.is_empty() {
        count += 1;
        id = format!("{} {count}", folder.display()).into();
    }
    Ok(id)
}

/// Saves a sighting, and gives its project. Where there is no store yet, or it cannot be written to, the
/// project takes the sighting along.
pub fn record(store: &Store, sighting: Sighting) -> Project {
    if let Ok(Some(database)) = store.existing()
        && let Ok(id) = database.write(|db| save(db, &sighting))
    {
        return Project::new(id, sighting.checkout.folder);
    }
    put_off(sighting)
}

/// The sighting's project, which saves it when something is first stored there.
pub fn put_off(sighting: Sighting) -> Project {
    let project = sighting.checkout.project();
    Project { unsaved: Some(Box::new(sighting)), ..project }
}

/// The clones that have joined a project since this was last asked, each with that project.
pub fn take_joins(store: &Store) -> Result<Vec<(PathBuf, Project)>, StoreError> {
    let Some(database) = store.opened() else { return Ok(Vec::new()) };
    let mut joins = Vec::new();
    for checkout in such_that(&database.db, "arrival = ?", [Named(Arrival::JustJoined)])? {
        let sql = "UPDATE checkouts SET arrival = ? WHERE number = ?";
        sql::run(&database.db, sql, params![Named(Arrival::Joined), checkout.number])?;
        joins.push((checkout.folder, project(&database.db, checkout.project)?));
    }
    Ok(joins)
}

/// The project of a row that has its id and its folder in these columns. A global one has none.
pub(crate) fn project_in(row: &Row, id: usize, folder: usize) -> rusqlite::Result<Option<Project>> {
    let id: ProjectId = row.get(id)?;
    if id.is_empty() {
        return Ok(None);
    }
    Ok(Some(Project::new(id, row.get::<_, String>(folder)?.into())))
}

pub(crate) fn project(db: &Connection, id: ProjectId) -> Result<Project, StoreError> {
    Ok(first(db, &id)?.map_or_else(|| Project::named(id.to_string()), |checkout| checkout.project()))
}

pub(crate) fn identity(db: &Connection, layout: &Layout, project: &Project) -> Result<Identity, StoreError> {
    let folder = match project.folder.strip_prefix(files::canonical(layout.home())) {
        Ok(below_home) => Path::new("~").join(below_home),
        Err(_) => project.folder.clone(),
    };
    let is_folder = Path::new(&*project.id) == project.folder;
    Ok(Identity {
        folder: folder.display().to_string(),
        repository: first(db, &project.id)?.map(|checkout| checkout.repository).unwrap_or_default(),
        id: if is_folder { None } else { Some(project.id.clone()) },
    })
}

/// Gives the project that the folder is, which another process may have been first to say.
pub(crate) fn save(db: &Connection, sighting: &Sighting) -> Result<ProjectId, StoreError> {
    let Sighting { checkout, replaces } = sighting;
    let Checkout { number, project, is_former, repository, disk_id, stamp, examined, arrival, .. } = checkout;
    let folder = checkout.folder.to_string_lossy();
    let git_dir = checkout.git_dir.as_ref().map(|git_dir| git_dir.to_string_lossy());
    if number.is_none() {
        let condition = "folder = ? AND is_former = ? AND git_dir IS ? AND disk_id IS ? AND stamp = ?
                         AND root_commit IS ? AND origin IS ? AND (project = ? OR NOT is_former)";
        let values = params![
            folder,
            is_former,
            git_dir,
            disk_id,
            stamp,
            repository.root_commit,
            repository.origin,
            project
        ];
        if let Some(saved) =
            such_that(db, condition, values)?.into_iter().find(|saved| saved.number != *replaces)
        {
            return Ok(saved.project);
        }
    }
    sql::run(db, "UPDATE checkouts SET is_former = 1 WHERE number = ?", [replaces])?;
    // A folder that the project has left still names it, in a command and in the settings.
    sql::run(
        db,
        "INSERT INTO checkouts (project, folder, git_dir, is_former, examined)
         SELECT project, folder, git_dir, 1, 'fully' FROM checkouts AS old
         WHERE number = ?1 AND folder != ?2 AND folder IS NOT ?3 AND NOT EXISTS
         (SELECT 1 FROM checkouts WHERE project = old.project AND folder = old.folder AND number != ?1)",
        params![number, folder, git_dir],
    )?;
    sql::run(
        db,
        "INSERT OR REPLACE INTO checkouts
         (number, project, folder, git_dir, is_former, root_commit, origin, disk_id, stamp, examined, arrival)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            number,
            project,
            folder,
            git_dir,
            is_former,
            repository.root_commit,
            repository.origin,
            disk_id,
            stamp,
            Named(examined),
            Named(arrival)
        ],
    )?;
    Ok(project.clone())
}

/// Gives a project that has no checkout one in its folder, which is examined when it is next used. A
/// repository's counts as former, so that only the same repository takes it over.
pub(crate) fn restore(db: &Connection, project: &Project, repository: Repository) -> Result<(), StoreError> {
    if first(db, &project.id)?.is_none() {
        let (project, folder, is_former) =
            (project.id.clone(), project.folder.clone(), repository.is_known());
        let checkout = Checkout { project, folder, is_former, repository, ..Checkout::default() };
        save(db, &Sighting { checkout, replaces: None })?;
    }
    Ok(())
}

fn first(db: &Connection, project: &ProjectId) -> Result<Option<Checkout>, StoreError> {
    Ok(such_that(db, "project = ?", [project])?.into_iter().min_by_key(|checkout| checkout.is_former))
}

fn such_that(
    db: &Connection,
    condition: &str,
    values: impl rusqlite::Params,
) -> Result<Vec<Checkout>, StoreError> {
    let sql = format!(
        "SELECT number, project, folder, git_dir, is_former, root_commit, origin, disk_id, stamp, examined, arrival
         FROM checkouts WHERE {condition} ORDER BY number"
    );
    sql::rows(db, &sql, values, |row| {
        Ok(Checkout {
            number: row.get(0)?,
            project: row.get(1)?,
            folder: row.get::<_, String>(2)?.into(),
            git_dir: row.get::<_, Option<String>>(3)?.map(PathBuf::from),
            is_former: row.get(4)?,
            repository: Repository { root_commit: row.get(5)?, origin: row.get(6)? },
            disk_id: row.get(7)?,
            stamp: row.get(8)?,
            examined: row.get::<_, Named<_>>(9)?.0,
            arrival: row.get::<_, Named<_>>(10)?.0,
        })
    })
}
