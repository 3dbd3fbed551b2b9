//! The memories and sessions that name an entity.

use std::collections::BTreeSet;

use jiff::Timestamp;
use rusqlite::Connection;

use crate::assertions::{fold, in_force};
use crate::error::StoreError;
use crate::ids::DocId;
use crate::index::{self, Corpus};
use crate::memory::{self, Filter, Memory};
use crate::sessions::{self, Node};
use crate::shelf::{Shelves, View};
use crate::sql;
use crate::store::Store;

/// So many rows are read to see whether an entity's words stand together in them.
const MOST_CANDIDATES: usize = 2_000;
const LONGEST_SUMMARY: usize = 400;

/// Whether `text` has the folded `name` as whole words.
fn names(text: &str, name: &str) -> bool {
    let text = fold(text);
    let is_joined = |c: char| c != ' ' && !index::is_unspaced(c);
    text.match_indices(name).any(|(at, _)| {
        let joined_before = text[..at].ends_with(is_joined) && name.starts_with(is_joined);
        !(joined_before || text[at + name.len()..].starts_with(is_joined) && name.ends_with(is_joined))
    })
}

/// The live memories that assert something of the entity or name it, newest first.
pub(super) fn memories(db: &Connection, shelves: &Shelves, name: &str) -> Result<Vec<Memory>, StoreError> {
    let sql = format!(
        "SELECT doc FROM memories WHERE id IN (SELECT memory FROM assertions WHERE (entity = ?1 OR target = ?1) AND {})
         LIMIT {MOST_CANDIDATES}",
        in_force(shelves)
    );
    let asserting = BTreeSet::from_iter(sql::rows(db, &sql, [name], |row| row.get::<_, DocId>(0))?);
    let holding =
        index::holding(db, Corpus::Memories, shelves, name)?.into_iter().rev().take(MOST_CANDIDATES);
    let mut found = Vec::new();
    for doc in holding.chain(asserting.iter().copied()).collect::<BTreeSet<_>>().into_iter().rev() {
        let memory = memory::matching(db, doc, &Filter::default())?;
        found.extend(memory.filter(|memory| asserting.contains(&doc) || names(&memory.content, name)));
    }
    found.sort_by_key(|memory| std::cmp::Reverse(memory.created_at));
    Ok(found)
}

/// The sessions that name the entity, or stored a memory that does, most recently active first.
pub fn sessions_naming(
    store: &Store,
    view: &View,
    name: &str,
    since: Option<Timestamp>,
) -> Result<Vec<Node>, StoreError> {
    let Some(database) = store.existing()? else { return Ok(Vec::new()) };
    database.read(|db| {
        let (shelves, name) = (view.shelves(db)?, fold(name));
        let mut linked = BTreeSet::new();
        for id in memories(db, &shelves, &name)?.iter().filter_map(|memory| memory.session.as_ref()) {
            linked.extend(sql::row(db, "SELECT doc FROM sessions WHERE id = ?", [id], |row| {
                row.get::<_, DocId>(0)
            })?);
        }
        let shelves = shelves.for_sessions();
        let holding = index::holding(db, Corpus::Turns, &shelves, &name)?;
        for turns in holding.chunk_by(|a, b| a.session() == b.session()).rev().take(MOST_CANDIDATES) {
            for doc in turns {
                if sessions::turn_at(db, *doc)?.is_some_and(|(_, turn)| names(&turn.text, &name)) {
                    linked.insert(doc.session());
                    break;
                }
            }
        }
        let mut nodes = Vec::new();
        for doc in linked.into_iter().rev().filter(|doc| shelves.hold(*doc)) {
            if let Some(session) =
                sessions::at(db, doc)?.filter(|it| since.is_none_or(|since| it.ended >= since))
            {
                nodes.push(Node::of_session(db, &session, "session", LONGEST_SUMMARY)?);
            }
        }
        nodes.sort_by_key(|node| std::cmp::Reverse(node.latest_at));
        Ok(nodes)
    })
}
