//! The pins that have come from other machines. A pin is an instruction, so the user is told of each.

use rusqlite::Connection;

use super::table;
use crate::error::StoreError;
use crate::ids::MemoryId;
use crate::memory::{self, Memory};
use crate::shelf::View;
use crate::sql;
use crate::store::Store;

/// Each tells of a pin once. Not every harness shows what a hook says, so that does not stand in for the other.
#[derive(Debug, Clone, Copy)]
pub enum Channel {
    Terminal,
    Prompt,
}

impl Channel {
    fn name(self) -> &'static str {
        match self {
            Self::Terminal => "terminal",
            Self::Prompt => "prompt",
        }
    }
}

pub(super) fn note_arrival(db: &Connection, id: &MemoryId) -> Result<(), StoreError> {
    for channel in [Channel::Terminal, Channel::Prompt] {
        sql::run(db, "INSERT OR IGNORE INTO sync_pins (id, channel) VALUES (?, ?)", [id, channel.name()])?;
    }
    Ok(())
}

/// Those that still stand, and that `channel` has not told of. The terminal is sure to be read, and ends the matter.
pub fn take_arrived_pins(store: &Store, channel: Channel) -> Result<Vec<Memory>, StoreError> {
    let Some(database) = store.opened() else { return Ok(Vec::new()) };
    let (db, any) = (&database.db, "SELECT 1 FROM sync_pins WHERE channel = ?");
    if !table::exist(db)? || sql::row(db, any, [channel.name()], |_| Ok(()))?.is_none() {
        return Ok(Vec::new());
    }
    let sql = "DELETE FROM sync_pins WHERE channel = ? RETURNING id";
    let ids: Vec<MemoryId> = sql::rows(db, sql, [channel.name()], |row| row.get(0))?;
    if let Channel::Terminal = channel {
        for id in &ids {
            sql::run(db, "DELETE FROM sync_pins WHERE id = ?", [id])?;
        }
    }
    let pins = ids.iter().filter_map(|id| memory::get(store, &View::everything(), id).ok());
    Ok(pins.filter(|memory| memory.pinned && memory.forgotten_at.is_none()).collect())
}
