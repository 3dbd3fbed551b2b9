//! Which memories are close, by meaning where the serving model's cosines can be judged.

use signet_store::memory::{Filter, Memory, MemoryError};
use signet_store::search::{self, Closeness, Pair};
use signet_store::{MemoryId, StoreError, View};

use super::models::Recall;
use super::thresholds;

impl Recall<'_> {
    /// For a memory that has just been stored, which stays stored whatever goes wrong here.
    pub fn close_to(&self, view: &View, id: &MemoryId) -> Vec<Memory> {
        search::close_to(self.store, view, id, self.closeness().unwrap_or_default()).unwrap_or_default()
    }

    pub fn close_pairs(&self, view: &View, filter: &Filter) -> Result<Vec<Pair>, MemoryError> {
        search::close_pairs(self.store, view, filter, self.closeness()?)
    }

    fn closeness(&self) -> Result<Option<Closeness>, StoreError> {
        let Some(serving) = self.serving()? else { return Ok(None) };
        Ok(thresholds::of(&serving.model).map(|thresholds| Closeness { model: serving.number, thresholds }))
    }
}
