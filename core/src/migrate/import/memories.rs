//! Old memories, into the store under their old ids.

use std::collections::HashMap;

use signet_store::memory::{self, Memory, split_tags};
use signet_store::{DEFAULT_AGENT, MemoryId, Project, SessionId, View};

use super::context::{BATCH, Import};
use super::old_store::{OldStore, Row};
use super::{ImportError, Tally};

pub(super) fn take(import: &Import, old: &OldStore) -> Result<Tally, ImportError> {
    let sessions = sessions_of_memories(old)?;
    let (mut tally, mut batch) = (Tally::of("memories"), Vec::new());
    old.each(&["memories"], "SELECT * FROM memories", [], |row| {
        (import.advance)();
        let id = row.text("id").unwrap_or_default();
        match reason_to_skip(&row) {
            Some(why) => tally.skip(why, 1),
            None if import.ledger.knows(&id)? => tally.add(1, 0),
            None => batch.push(Memory {
                session: sessions.get(&id).cloned(),
                id: id.into(),
                ..convert(import, &row)
            }),
        }
        if batch.len() >= BATCH {
            store(import, std::mem::take(&mut batch), &mut tally)?;
        }
        Ok::<_, ImportError>(())
    })?;
    store(import, batch, &mut tally)?;
    Ok(tally)
}

pub(super) fn reason_to_skip(row: &Row) -> Option<&'static str> {
    // The old daemon read its own backups of `MEMORY.md` back in.
    let is_of_backup = |column| row.text(column).is_some_and(|text| text.contains("MEMORY.backup-"));
    if row.flag("is_deleted") {
        Some("forgotten")
    } else if row.text("superseded_by").is_some() {
        Some("superseded")
    } else if row.is("visibility", "archived") {
        Some("archived")
    } else if row.is("who", "openclaw-memory") && (is_of_backup("tags") || is_of_backup("source_id")) {
        Some("from backups of MEMORY.md")
    } else {
        None
    }
}

/// The project's key, and the agent that alone sees the row.
pub(super) fn place_of(import: &Import, row: &Row) -> (Option<Project>, Option<String>) {
    let owner = if row.is("visibility", "private") {
        Some(row.text("agent_id").unwrap_or(DEFAULT_AGENT.into()))
    } else {
        None
    };
    (row.text("project").map(|folder| import.project_of(folder)), owner)
}

fn convert(import: &Import, row: &Row) -> Memory {
    let usual = Memory::default();
    let (project, owner) = place_of(import, row);
    let tags = row.text("tags").unwrap_or_default();
    Memory {
        content: row.text("content").unwrap_or_default(),
        kind: row.text("type").unwrap_or_default(),
        tags: serde_json::from_str(&tags).unwrap_or_else(|_| split_tags(&tags)),
        importance: row
            .number("importance")
            .map_or(usual.importance, |importance| importance.clamp(0.0, 1.0)),
        pinned: row.flag("pinned"),
        project,
        private: owner.is_some(),
        agent: owner.or(row.text("agent_id").filter(|agent| agent != DEFAULT_AGENT)),
        who: row.text("who").or(row.text("source")).unwrap_or(usual.who.clone()),
        created_at: row.time("created_at").unwrap_or_default(),
        updated_at: row.time("updated_at").unwrap_or_default(),
        ..usual
    }
}

fn store(import: &Import, batch: Vec<Memory>, tally: &mut Tally) -> Result<(), ImportError> {
    if import.dry_run {
        tally.taken += batch.len();
        return Ok(());
    }
    let given: Vec<_> = batch.iter().map(|memory| (memory.id.clone(), memory.pinned)).collect();
    let mut merged = Vec::new();
    for ((id, pinned), outcome) in given.into_iter().zip(memory::insert_all(&import.signet.store, batch)?) {
        match outcome {
            Ok(stored) if stored.is_new => tally.taken += 1,
            Ok(duplicate) => {
                if pinned {
                    pin(import, &duplicate.id)?;
                }
                tally.skip("repeated", 1);
                merged.push((id.to_string(), duplicate.id.to_string()));
            }
            Err(_) => tally.skip("empty or over a limit", 1),
        }
    }
    // Else forgetting the one that stays would let the next import bring its duplicate.
    Ok(import.ledger.note(&merged)?)
}

fn pin(import: &Import, id: &MemoryId) -> Result<Memory, memory::MemoryError> {
    let change =
        memory::Update { pinned: Some(true), reason: "imported".into(), ..memory::Update::default() };
    memory::edit(&import.signet.store, &View::everything(), memory::Author::User, id, change)
}

/// For each memory's id, the narrowest summary that it is linked to.
fn sessions_of_memories(old: &OldStore) -> rusqlite::Result<HashMap<String, SessionId>> {
    let mut sessions = HashMap::new();
    let sql = "SELECT memory_id, summary_id FROM session_summary_memories
               JOIN session_summaries ON id = summary_id ORDER BY depth DESC";
    old.each(&["session_summary_memories", "session_summaries"], sql, [], |row| {
        sessions.extend(row.text("memory_id").zip(row.text("summary_id").map(SessionId::kept)));
        Ok::<_, rusqlite::Error>(())
    })?;
    Ok(sessions)
}
