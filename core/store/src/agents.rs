//! The agents that tasks can be dispatched to.

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use crate::error::StoreError;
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

/// In the order in which they were added.
pub fn list(store: &Store) -> Result<Vec<Agent>, StoreError> {
    let Some(database) = store.existing()? else { return Ok(Vec::new()) };
    let sql = "SELECT name, harness, model, type, description, appendix FROM agents ORDER BY rowid";
    sql::rows(&database.db, sql, [], |row| {
        let (name, harness, model, kind, description, appendix) = row.try_into()?;
        Ok(Agent { name, harness, model, kind, description, appendix })
    })
}

/// Returns false if the name is taken.
pub fn add(store: &Store, agent: &Agent) -> Result<bool, StoreError> {
    let sql = "INSERT OR IGNORE INTO agents (name, harness, model, type, description, appendix) VALUES (?1, ?2, ?3, ?4, ?5, ?6)";
    Ok(save(&store.open()?.db, sql, agent)? > 0)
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
    sql::run(&store.open()?.db, "DELETE FROM agents WHERE name = ?", [name]).map(drop)
}

fn save(db: &Connection, sql: &str, agent: &Agent) -> Result<usize, StoreError> {
    let Agent { name, harness, model, kind, description, appendix } = agent;
    sql::run(db, sql, params![name, harness, model, kind, description, appendix])
}
