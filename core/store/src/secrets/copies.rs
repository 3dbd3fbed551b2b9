//! Counting what redacting a value would rewrite.

use signet_harness::text;

use crate::error::StoreError;
use crate::store::Store;

/// How many memories and turns hold a value, in any project and even within a longer word.
#[derive(Debug, Default)]
pub struct Copies {
    pub memories: usize,
    pub turns: usize,
}

impl Copies {
    pub fn count(store: &Store, value: &str) -> Result<Self, StoreError> {
        let Some(database) = store.existing()? else { return Ok(Self::default()) };
        let value = text::normalise(value);
        let count = |sql: &str| database.db.query_row(sql, [&value], |row| row.get::<_, u32>(0));
        let memories = count(
            "SELECT count(*) FROM memories WHERE instr(content || tags, ?1) OR instr(history, ?1)
             OR id IN (SELECT memory FROM assertions WHERE instr(assertion, ?1))",
        )?;
        let turns = count("SELECT count(*) FROM turns WHERE instr(text, ?1)")?;
        Ok(Self { memories: memories as usize, turns: turns as usize })
    }
}
