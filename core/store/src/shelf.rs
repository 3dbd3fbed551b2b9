//! Who sees what. Each row lies on a shelf, which is a project (or all) and an owning agent (or none).
//!
//! A row's number, its `doc`, has the shelf in its high bits. So a search reads only the ranges that it
//! may see, and other projects cost it nothing.

use std::ops::RangeInclusive;

use rusqlite::{Connection, OptionalExtension};

use super::error::StoreError;
use crate::caller::{Caller, DEFAULT_AGENT};
use crate::checkouts;
use crate::ids::{DocId, ProjectId, ShelfId};
use crate::project::Project;

/// Before a harness's id, as the owner of the memories that mirror its own. No agent has such a name.
pub(crate) const MIRROR_OF: &str = "mirror of:";

/// The part of the store that a reader sees.
#[derive(Debug, Clone)]
pub struct View {
    /// `None` is every project.
    project: Option<ProjectId>,
    projects_above: Vec<ProjectId>,
    /// Whether the global rows are seen beside the project's own.
    with_global: bool,
    /// Whose private rows are included; `None` is everyone's.
    agent: Option<String>,
    /// A harness is not sent the mirror of what it loads by itself.
    harness: Option<&'static str>,
}

impl View {
    /// The caller's project and the global rows, with its own agent's private rows.
    pub fn of(caller: &Caller) -> Self {
        Self {
            project: Some(caller.project.id.clone()),
            projects_above: caller.projects_above.clone(),
            with_global: true,
            agent: Some(caller.agent.as_deref().unwrap_or(DEFAULT_AGENT).into()),
            harness: caller.harness,
        }
    }

    /// The same agent's view of every project.
    pub fn of_all_projects(caller: &Caller) -> Self {
        Self { project: None, projects_above: Vec::new(), ..Self::of(caller) }
    }

    /// The part of this view that every project sees.
    pub fn global_part(&self) -> Self {
        Self { project: Some(ProjectId::default()), projects_above: Vec::new(), ..self.clone() }
    }

    /// The owner's view of the whole store.
    pub fn everything() -> Self {
        Self { project: None, projects_above: Vec::new(), with_global: true, agent: None, harness: None }
    }

    /// The owner's view of one project and the global rows.
    pub fn of_project(project: ProjectId) -> Self {
        Self { project: Some(project), ..Self::everything() }
    }

    /// The rows that belong to this view's project itself.
    pub fn without_global(self) -> Self {
        Self { with_global: false, ..self }
    }

    pub fn with_global(self) -> Self {
        Self { with_global: true, ..self }
    }

    pub(crate) fn global() -> Self {
        Self { project: Some(ProjectId::default()), agent: Some(String::new()), ..Self::everything() }
    }

    pub(crate) fn shelves(&self, db: &Connection) -> Result<Shelves, StoreError> {
        let mut shelves = match &self.project {
            Some(project) if self.with_global => self.shelves_where(db, "project IN ('', ?)", [project])?,
            Some(project) => self.shelves_where(db, "project = ?", [project])?,
            None => self.shelves_where(db, "TRUE", [])?,
        };
        for project in &self.projects_above {
            for shelf in self.shelves_where(db, "project = ?", [project])? {
                shelves.push(Shelf { shows_sessions: false, ..shelf });
            }
        }
        shelves.sort_by_key(|shelf| shelf.id);
        Ok(Shelves(shelves))
    }

    fn sees_rows_of(&self, owner: &str) -> bool {
        match owner.strip_prefix(MIRROR_OF) {
            Some(harness) => self.harness != Some(harness),
            None => {
                owner.is_empty() || self.agent.as_ref().is_none_or(|agent| agent.eq_ignore_ascii_case(owner))
            }
        }
    }

    fn shelves_where(
        &self,
        db: &Connection,
        condition: &str,
        values: impl rusqlite::Params,
    ) -> Result<Vec<Shelf>, StoreError> {
        let mut statement =
            db.prepare_cached(&format!("SELECT id, memories, turns, owner FROM shelves WHERE {condition}"))?;
        let (mut rows, mut shelves) = (statement.query(values)?, Vec::new());
        while let Some(row) = rows.next()? {
            if self.sees_rows_of(&row.get::<_, String>(3)?) {
                shelves.push(Shelf {
                    id: row.get(0)?,
                    memories: row.get(1)?,
                    turns: row.get(2)?,
                    shows_sessions: true,
                });
            }
        }
        Ok(shelves)
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Shelf {
    pub id: ShelfId,
    /// How many can be searched.
    pub memories: u32,
    pub turns: u32,
    shows_sessions: bool,
}

/// In order of id.
pub(crate) struct Shelves(pub Vec<Shelf>);

impl Shelves {
    /// Those whose sessions may be seen, as well as their memories.
    pub fn for_sessions(&self) -> Self {
        Self(self.0.iter().filter(|shelf| shelf.shows_sessions).copied().collect())
    }

    /// The ids, for `shelf IN (...)`.
    pub fn sql(&self) -> String {
        self.0.iter().map(|shelf| shelf.id.to_string()).collect::<Vec<_>>().join(", ")
    }

    pub fn docs(&self) -> Vec<RangeInclusive<DocId>> {
        self.0.iter().map(|shelf| shelf.id.docs()).collect()
    }

    pub fn hold(&self, doc: DocId) -> bool {
        self.0.binary_search_by_key(&doc.shelf(), |shelf| shelf.id).is_ok()
    }
}

/// The shelf for this project and owner, made if it is new.
pub(crate) fn find(
    db: &Connection,
    project: Option<&Project>,
    owner: Option<&str>,
) -> Result<ShelfId, StoreError> {
    let project = match project {
        None => ProjectId::default(),
        Some(project) if project.is_unknown() => return Err(StoreError::UnknownProject),
        Some(Project { unsaved: Some(sighting), .. }) => checkouts::save(db, sighting)?,
        Some(project) => project.id.clone(),
    };
    let key = [&*project, owner.unwrap_or_default()];
    let id_from = |sql| db.prepare_cached(sql)?.query_row(key, |row| row.get(0));
    Ok(match id_from("SELECT id FROM shelves WHERE project = ? AND owner = ?").optional()? {
        Some(id) => id,
        None => id_from("INSERT INTO shelves (project, owner) VALUES (?, ?) RETURNING id")?,
    })
}

/// The number `step` after the last in `table` among `docs`.
pub(crate) fn next_doc(
    db: &Connection,
    table: &str,
    docs: RangeInclusive<DocId>,
    step: i64,
) -> Result<DocId, StoreError> {
    let mut last = db.prepare_cached(&format!("SELECT max(doc) FROM {table} WHERE doc BETWEEN ? AND ?"))?;
    let last: Option<DocId> = last.query_row([docs.start(), docs.end()], |row| row.get(0))?;
    Ok(last.unwrap_or(*docs.start()).plus(step))
}

/// Empty for a global shelf.
pub(crate) fn project_of(db: &Connection, shelf: ShelfId) -> Result<ProjectId, StoreError> {
    Ok(db.prepare_cached("SELECT project FROM shelves WHERE id = ?")?.query_row([shelf], |row| row.get(0))?)
}
