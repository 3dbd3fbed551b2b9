//! Counting what redacting a value would rewrite.

use crate::store::{Store, StoreError};
use crate::text;

/// How many memories and turns hold a value, in any project and even within a longer word.
#[derive(Debug, Default)]
pub struct Copies {
    pub memories: usize,
    pub turns: usize,
}

impl Copies {
    pub fn count(store: &Store, value: &str) -> Result<Self, StoreError> {
        let value = text::normalise(value);
        let count = |sql: &str| store.db.query_row(sql, [&value], |row| row.get::<_, u32>(0));
        let memories = count(
            "SELECT count(*) FROM memories WHERE instr(content || tags, ?1) OR instr(history, ?1)
             OR id IN (SELECT memory FROM assertions WHERE instr(assertion, ?1))",
        )?;
        let turns = count("SELECT count(*) FROM turns WHERE instr(text, ?1)")?;
        Ok(Self { memories: memories as usize, turns: turns as usize })
    }
}
