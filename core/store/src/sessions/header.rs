//! What catch-up must know of a session that the store may have no row for.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::erase::erase_rows;
use super::read;
use crate::error::StoreError;
use crate::ids::{ProjectId, SessionId};
use crate::store::Store;

/// It holds nothing that was said.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Header {
    pub harness: String,
    /// The harness's id for the session.
    pub key: String,
    pub cwd: PathBuf,
    pub project: ProjectId,
    pub agent: Option<String>,
}

impl Header {
    pub fn id(&self) -> SessionId {
        SessionId::of(&self.harness, &self.key)
    }

    /// Sees to it that a session which is not in the store yet never will be.
    pub fn erase(&self, store: &Store) -> Result<(), StoreError> {
        let (database, id) = (store.open()?, self.id());
        if read::by_id(&database.db, &id)?.is_none() {
            database.write_durably(|db| erase_rows(db, &id))?;
        }
        Ok(())
    }
}
