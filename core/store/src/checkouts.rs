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

/// The project with this id, if it has a checkout.
pub fn saved_project(store: &Store, id: &ProjectId) -> Result<Option<Project>, StoreError> {
    store.read(|db| Ok(first(db, id)?.map(|checkout| checkout.project())))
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
    id_unlike(store, folder, &ProjectId::default())
}

/// The same, where another project that has yet to be saved has taken an id.
pub fn id_unlike(store: &Store, folder: &Path, taken: &ProjectId) -> Result<ProjectId, StoreError> {
    let (mut id, mut count) = (ProjectId::from(folder.display().to_string()), 1);
    while id == *taken || !of_project(store, &id)?.is_empty() {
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

/// The same for a sighting that was judged against the `known` checkouts. If another process has changed
/// those since, nothing is saved.
pub fn record_unless_outdated(store: &Store, sighting: Sighting, known: &[Checkout]) -> Option<Project> {
    let Ok(Some(database)) = store.existing() else { return Some(put_off(sighting)) };
    let saved = database.write(|db| {
        if such_that(db, "TRUE", [])? == known { save(db, &sighting).map(Some) } else { Ok(None) }
    });
    match saved {
        Ok(id) => Some(Project::new(id?, sighting.checkout.folder)),
        Err(_) => Some(put_off(sighting)),
    }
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
    let checkout = &sighting.checkout;
    let in_folder = such_that(db, "folder = ?", [checkout.folder.to_string_lossy()])?;
    if let Some(saved) = in_folder.into_iter().find(|saved| is_saved_as(sighting, saved)) {
        return Ok(saved.project);
    }
    for number in &sighting.replaces {
        sql::run(db, "UPDATE checkouts SET is_former = 1 WHERE number = ?", [number])?;
    }
    if let Some(before) = such_that(db, "number = ?", [checkout.number])?.pop()
        && (before.is_former || before.folder != checkout.folder)
    {
        note_move(db, before, checkout)?;
    }
    write(db, checkout)?;
    Ok(checkout.project.clone())
}

fn is_saved_as(sighting: &Sighting, saved: &Checkout) -> bool {
    let new = &sighting.checkout;
    let is_other_row =
        new.number.is_none() && !sighting.replaces.iter().any(|old| Some(*old) == saved.number);
    // Each process chose an id of its own for a new project. A former row is only ever one project's.
    let project = if new.is_former { new.project.clone() } else { saved.project.clone() };
    is_other_row
        && *saved == Checkout { number: saved.number, arrival: saved.arrival, project, ..new.clone() }
}

/// A checkout has turned up, in a new folder or after it was taken for gone.
fn note_move(db: &Connection, before: Checkout, now: &Checkout) -> Result<(), StoreError> {
    let sql = "UPDATE checkouts SET stamp = '' WHERE project = ? AND arrival = ?";
    sql::run(db, sql, params![before.project, Named(Arrival::Unconfirmed)])?;

    // The folder that it has left still names the project, in a command and in the settings.
    let Checkout { project, folder, git_dir, .. } = before;
    let has_left_a_folder = folder != now.folder && Some(&folder) != now.git_dir.as_ref();
    let rows_there = such_that(db, "project = ? AND folder = ?", params![project, folder.to_string_lossy()])?;
    if has_left_a_folder && rows_there.len() == 1 {
        write(db, &Checkout { project, folder, git_dir, is_former: true, ..Checkout::default() })?;
    }
    Ok(())
}

fn write(db: &Connection, checkout: &Checkout) -> Result<(), StoreError> {
    let Checkout { number, project, is_former, disk_id, stamp, examined, arrival, .. } = checkout;
    let Repository { root_commit, origin } = &checkout.repository;
    let folder = checkout.folder.to_string_lossy();
    let git_dir = checkout.git_dir.as_ref().map(|git_dir| git_dir.to_string_lossy());
    let (examined, arrival) = (Named(examined), Named(arrival));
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
            root_commit,
            origin,
            disk_id,
            stamp,
            examined,
            arrival
        ],
    )?;
    Ok(())
}

/// Gives a project that has no checkout one in its folder, which is examined when it is next used. A
/// repository's counts as former, so that only the same repository takes it over.
pub(crate) fn restore(db: &Connection, project: &Project, repository: Repository) -> Result<(), StoreError> {
    if first(db, &project.id)?.is_none() {
        let (project, folder, is_former) =
            (project.id.clone(), project.folder.clone(), repository.is_known());
        let checkout = Checkout { project, folder, is_former, repository, ..Checkout::default() };
        write(db, &checkout)?;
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
