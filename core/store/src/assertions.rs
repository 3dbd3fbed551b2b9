//! What memories assert of named things. An assertion counts while the memory that made it is live.

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};
use signet_harness::text;

use crate::error::StoreError;
use crate::ids::{MemoryId, ProjectId, ShelfId};
use crate::project::Project;
use crate::secrets::Redactor;
use crate::shelf::{self, Shelves};
use crate::sql::{self, Json, fingerprint};
use crate::store::Store;

const LONGEST_NAME: usize = 120;
pub const LONGEST_STATEMENT: usize = 2_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Assertion {
    pub entity: String,
    #[serde(flatten)]
    pub claim: Claim,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Claim {
    /// What the entity is. Either may be empty.
    Identity {
        #[serde(rename = "type")]
        kind: String,
        description: String,
    },
    Attribute {
        aspect: String,
        content: String,
    },
    /// A rule that work on the entity must keep.
    Constraint {
        content: String,
    },
    Dependency {
        relation: String,
        target: String,
    },
}

impl Assertion {
    pub(crate) fn prepare(&mut self, redactor: &Redactor) -> Result<(), String> {
        let (mut names, statement) = match &mut self.claim {
            Claim::Identity { kind, description } => (vec![kind], Some(description)),
            Claim::Attribute { aspect, content } => (vec![aspect], Some(content)),
            Claim::Constraint { content } => (vec![], Some(content)),
            Claim::Dependency { relation, target } => (vec![relation, target], None),
        };
        names.push(&mut self.entity);
        for (text, limit) in names
            .into_iter()
            .map(|name| (name, LONGEST_NAME))
            .chain(statement.map(|it| (it, LONGEST_STATEMENT)))
        {
            *text = text::one_line(&redactor.text(text), usize::MAX);
            if text::chars(text) > limit {
                return Err(format!(
                    "`{}` is over the limit of {limit} characters",
                    text::one_line(text, 40)
                ));
            }
        }
        let is_named =
            [self.entity.as_str()].into_iter().chain(self.target()).all(|name| !fold(name).is_empty());
        if is_named { Ok(()) } else { Err("an entity's name needs a letter or a digit".into()) }
    }

    pub(crate) fn target(&self) -> Option<&str> {
        match &self.claim {
            Claim::Dependency { target, .. } => Some(target),
            Claim::Identity { .. } | Claim::Attribute { .. } | Claim::Constraint { .. } => None,
        }
    }
}

/// `Billing-API` and `billing api` are one name; `C++` and `C#` are two.
pub(crate) fn fold(name: &str) -> String {
    let words =
        name.split(|c: char| !c.is_alphanumeric() && !"+#".contains(c)).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

/// An assertion from elsewhere, with its place.
#[derive(Debug, Clone)]
pub struct Placed {
    pub assertion: Assertion,
    /// The id of the memory that it rests on, whose project and owner it then has.
    pub memory: Option<MemoryId>,
    /// For one that rests on no memory: its project, and the agent that alone sees it.
    pub project: Option<Project>,
    pub owner: Option<String>,
}

/// Stores assertions in one transaction, and counts the new ones. Those that are not fit, or whose memory
/// is not here, are left out.
pub fn import(store: &Store, assertions: Vec<Placed>) -> Result<usize, StoreError> {
    let redactor = Redactor::for_storage(&store.layout);
    store.open()?.write(|db| {
        let mut added = 0;
        for Placed { mut assertion, memory, project, owner } in assertions {
            let shelf = match &memory {
                Some(id) => sql::row(db, "SELECT shelf FROM memories WHERE id = ?", [id], |row| row.get(0))?,
                None => Some(shelf::find(db, project.as_ref(), owner.as_deref())?),
            };
            if let (Some(shelf), Ok(())) = (shelf, assertion.prepare(&redactor)) {
                added += insert(db, shelf, memory.as_ref(), &[assertion])?;
            }
        }
        Ok(added)
    })
}

pub(crate) fn insert(
    db: &Connection,
    shelf: ShelfId,
    memory: Option<&MemoryId>,
    assertions: &[Assertion],
) -> Result<usize, StoreError> {
    let inserted = assertions.iter().map(|assertion| {
        let json = serde_json::to_string(assertion).map_err(std::io::Error::from)?;
        let unique = fingerprint([shelf.to_string().as_str(), memory.map_or("", |id| id), &json]);
        let values =
            params![unique, shelf, memory, fold(&assertion.entity), assertion.target().map(fold), json];
        sql::run(db, "INSERT OR IGNORE INTO assertions (fingerprint, shelf, memory, entity, target, assertion) VALUES (?, ?, ?, ?, ?, ?)", values)
    });
    inserted.sum()
}

/// Gives `into` the assertions that are left in `from` once its memories have moved.
pub(crate) fn move_all(db: &Connection, from: &ProjectId, into: &Project) -> Result<(), StoreError> {
    let sql = "SELECT owner, assertion FROM assertions JOIN shelves ON shelves.id = shelf WHERE project = ? ORDER BY assertions.rowid";
    for (owner, Json(assertion)) in
        sql::rows(db, sql, [from], |row| Ok((row.get::<_, String>(0)?, row.get(1)?)))?
    {
        insert(db, shelf::find(db, Some(into), Some(&owner))?, None, &[assertion])?;
    }
    let sql = "DELETE FROM assertions WHERE shelf IN (SELECT id FROM shelves WHERE project = ?)";
    sql::run(db, sql, [from]).map(drop)
}

pub(crate) fn asserted_by(db: &Connection, memory: &MemoryId) -> Result<Vec<Assertion>, StoreError> {
    let sql = "SELECT assertion FROM assertions WHERE memory = ? ORDER BY rowid";
    sql::rows(db, sql, [memory], |row| Ok(row.get::<_, Json<_>>(0)?.0))
}

pub(crate) fn withdraw(db: &Connection, memory: &MemoryId) -> Result<(), StoreError> {
    sql::run(db, "DELETE FROM assertions WHERE memory = ?", [memory]).map(drop)
}

/// The SQL condition for the assertions that count on these shelves.
pub(crate) fn in_force(shelves: &Shelves) -> String {
    format!(
        "shelf IN ({}) AND NOT EXISTS (SELECT 1 FROM memories WHERE id = memory AND forgotten IS NOT NULL)",
        shelves.sql()
    )
}
