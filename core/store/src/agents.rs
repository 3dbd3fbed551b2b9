//! The agents that tasks can be dispatched to.

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use crate::error::StoreError;
use crate::secrets::Redactor;
use crate::sql;
use crate::store::Store;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Agent {
    pub name: String,
    pub harness: String,
    pub model: Option<String>,
    /// Agents of one type share the `agent` scope of that name.
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub description: String,
    /// Plain text that follows each task.
    pub appendix: String,
}

impl Agent {
    pub(crate) fn redact(&mut self, redactor: &Redactor) {
        (self.description, self.appendix) = (redactor.text(&self.description), redactor.text(&self.appendix));
    }
}

const INSERT: &str = "INSERT OR IGNORE INTO agents (name, harness, model, type, description, appendix) VALUES (?1, ?2, ?3, ?4, ?5, ?6)";

/// In the order in which they were added.
pub fn list(store: &Store) -> Result<Vec<Agent>, StoreError> {
    let Some(database) = store.existing()? else { return Ok(Vec::new()) };
    such_that(&database.db, "TRUE", [])
}

pub(crate) fn named(db: &Connection, name: &str) -> Result<Option<Agent>, StoreError> {
    Ok(such_that(db, "name = ?", [name])?.pop())
}

fn such_that(
    db: &Connection,
    condition: &str,
    values: impl rusqlite::Params,
) -> Result<Vec<Agent>, StoreError> {
    let sql = format!(
        "SELECT name, harness, model, type, description, appendix FROM agents WHERE {condition} ORDER BY rowid"
    );
    sql::rows(db, &sql, values, |row| {
        let (name, harness, model, kind, description, appendix) = row.try_into()?;
        Ok(Agent { name, harness, model, kind, description, appendix })
    })
}

/// Returns false if the name is taken.
pub fn add(store: &Store, agent: &Agent) -> Result<bool, StoreError> {
    Ok(save(&store.open()?.db, INSERT, agent)? > 0)
}

/// Saves what `revised` returns, with no other writer between its reading and that.
pub fn update<E: From<StoreError>>(
    store: &Store,
    revised: impl FnOnce() -> Result<Agent, E>,
) -> Result<Agent, E> {
    let sql = "UPDATE agents SET harness = ?2, model = ?3, type = ?4, description = ?5, appendix = ?6 WHERE name = ?1";
    store.open()?.write(|db| {
        let agent = revised()?;
        save(db, sql, &agent)?;
        Ok(agent)
    })
}

pub fn remove(store: &Store, name: &str) -> Result<(), StoreError> {
    put(&store.open()?.db, name, None)
}

/// Makes the agent of this name that one, or removes it.
pub(crate) fn put(db: &Connection, name: &str, agent: Option<&Agent>) -> Result<(), StoreError> {
    sql::run(db, "DELETE FROM agents WHERE name = ?", [name])?;
    agent.map_or(Ok(()), |agent| save(db, INSERT, agent).map(drop))
}

fn save(db: &Connection, sql: &str, agent: &Agent) -> Result<usize, StoreError> {
    let Agent { name, harness, model, kind, description, appendix } = agent;
    sql::run(db, sql, params![name, harness, model, kind, description, appendix])
}
