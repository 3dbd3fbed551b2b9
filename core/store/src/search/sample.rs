//! A sample of what the user writes.

use crate::error::StoreError;
use crate::sql;
use crate::store::Store;

/// The beginnings of up to `limit` of the latest memories, and of as many sessions' first requests.
pub fn sample(store: &Store, limit: u32) -> Result<Vec<String>, StoreError> {
    let memories =
        "SELECT substr(content, 1, 200) FROM memories WHERE forgotten IS NULL ORDER BY created DESC LIMIT ?";
    let requests = "SELECT substr(asked, 1, 200) FROM sessions WHERE asked != '' ORDER BY ended DESC LIMIT ?";
    store.read(|db| {
        let texts = |sql| sql::rows(db, sql, [limit], |row| row.get(0));
        Ok([texts(memories)?, texts(requests)?].concat())
    })
}
