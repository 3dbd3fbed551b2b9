//! All that is known of one entity.

use indexmap::IndexSet;
use rusqlite::Connection;
use serde::Serialize;
use signet_harness::hint::Hint;
use signet_harness::text;

use super::mentions;
use crate::assertions::{Assertion, Claim, asserted_by, fold, in_force};
use crate::error::StoreError;
use crate::ids::MemoryId;
use crate::search::Hit;
use crate::shelf::{Shelves, View};
use crate::sql::{self, Json};
use crate::store::Store;

const MOST_ASSERTIONS: u32 = 1_000;
const MOST_NEAR_NAMES: usize = 5;
const LONGEST_MEMORY: usize = 300;
/// What JSON adds to each item, in characters.
const ITEM_OVERHEAD: usize = 32;
const MOST_IN_CONTEXT: usize = 3;
const WORDS_IN_A_NAME: usize = 3;
const WORDS_LOOKED_UP: usize = 150;

#[derive(Debug, thiserror::Error)]
pub enum GraphError {
    #[error("no entity is called `{name}`{}", if near.is_empty() { String::new() } else { format!("; near names: {}", near.join(", ")) })]
    Unknown { name: String, near: Vec<String> },
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Hint for GraphError {}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Expansion {
    pub entity: Entity,
    pub constraints: Vec<Statement>,
    pub aspects: Vec<Aspect>,
    pub dependencies: Vec<Link>,
    /// The entities that depend on this one.
    pub dependents: Vec<Link>,
    pub memory_count: usize,
    pub memories: Vec<Mention>,
    /// How many items did not fit.
    pub omitted: usize,
}

#[derive(Debug, Default, Serialize)]
pub struct Entity {
    pub name: String,
    #[serde(rename = "type", skip_serializing_if = "String::is_empty")]
    pub kind: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
}

#[derive(Debug, Serialize)]
pub struct Aspect {
    pub name: String,
    pub attributes: Vec<Statement>,
}

#[derive(Debug, Serialize)]
pub struct Statement {
    pub content: String,
}

#[derive(Debug, Serialize)]
pub struct Link {
    pub target: String,
    #[serde(rename = "type")]
    pub relation: String,
}

#[derive(Debug, Serialize)]
pub struct Mention {
    pub id: MemoryId,
    pub content: String,
}

/// The entity, with the aspects whose names hold `aspect`, in about `budget` characters. Constraints
/// are the last to be left out, and memories the first.
pub fn expand(
    store: &Store,
    view: &View,
    name: &str,
    aspect: &str,
    budget: usize,
) -> Result<Expansion, GraphError> {
    let unknown = |near| GraphError::Unknown { name: text::one_line(name, 120), near };
    store.existing()?.ok_or_else(|| unknown(Vec::new()))?.read(|db| {
        let (shelves, key) = (view.shelves(db)?, fold(name));
        let mut room = budget;
        let Some(mut expansion) = gather(db, &shelves, &key, aspect, &mut room)? else {
            return Err(unknown(near_names(db, &shelves, &key)?));
        };
        for memory in mentions::memories(db, &shelves, &key)? {
            let content = text::one_line(&memory.content, LONGEST_MEMORY);
            expansion.memory_count += 1;
            if expansion.admits(&content, &mut room) {
                expansion.memories.push(Mention { id: memory.id, content });
            }
        }
        Ok(expansion)
    })
}

fn gather(
    db: &Connection,
    shelves: &Shelves,
    key: &str,
    wanted: &str,
    room: &mut usize,
) -> Result<Option<Expansion>, StoreError> {
    let sql = format!(
        "SELECT assertion FROM assertions WHERE (entity = ?1 OR target = ?1) AND {}
         GROUP BY assertion ORDER BY max(rowid) DESC LIMIT {MOST_ASSERTIONS}",
        in_force(shelves)
    );
    let mut assertions = sql::rows(db, &sql, [key], |row| Ok(row.get::<_, Json<Assertion>>(0)?.0))?;
    let Some(first) = assertions.last() else { return Ok(None) };
    let name = first.target().filter(|_| fold(&first.entity) != key).unwrap_or(&first.entity).to_owned();
    let mut it = Expansion { entity: Entity { name, ..Entity::default() }, ..Expansion::default() };
    assertions.sort_by_key(|assertion| !matches!(assertion.claim, Claim::Constraint { .. }));
    for Assertion { entity, claim } in assertions {
        match claim {
            Claim::Identity { kind, description } => {
                let latest = [(&mut it.entity.kind, kind), (&mut it.entity.description, description)];
                latest
                    .into_iter()
                    .filter(|(known, _)| known.is_empty())
                    .for_each(|(known, value)| *known = value);
            }
            Claim::Constraint { content } if it.admits(&content, room) => {
                it.constraints.push(Statement { content })
            }
            Claim::Attribute { aspect, content }
                if fold(&aspect).contains(&fold(wanted)) && it.admits(&content, room) =>
            {
                match it.aspects.iter_mut().find(|known| fold(&known.name) == fold(&aspect)) {
                    Some(known) => known.attributes.push(Statement { content }),
                    None => it.aspects.push(Aspect { name: aspect, attributes: vec![Statement { content }] }),
                }
            }
            Claim::Dependency { relation, target } if it.admits(&target, room) => {
                match fold(&entity) == key {
                    true => it.dependencies.push(Link { target, relation }),
                    false => it.dependents.push(Link { target: entity, relation }),
                }
            }
            Claim::Constraint { .. } | Claim::Attribute { .. } | Claim::Dependency { .. } => {}
        }
    }
    Ok(Some(it))
}

impl Expansion {
    fn admits(&mut self, item: &str, room: &mut usize) -> bool {
        let left = room.checked_sub(text::chars(item) + ITEM_OVERHEAD);
        *room = left.unwrap_or(*room);
        self.omitted += usize::from(left.is_none());
        left.is_some()
    }

    fn line(&self) -> String {
        let rules = self.constraints.iter().map(|rule| format!("constraint: {}", rule.content));
        let facts =
            self.aspects.iter().flat_map(|aspect| &aspect.attributes).map(|fact| fact.content.clone());
        let links = self.dependencies.iter().map(|link| format!("{} {}", link.relation, link.target));
        let known: Vec<_> = [self.entity.kind.clone()]
            .into_iter()
            .chain(rules)
            .chain(links)
            .chain(facts)
            .filter(|it| !it.is_empty())
            .collect();
        text::one_line(
            format!("{}: {}", self.entity.name, known.join("; ")).trim_end_matches([':', ' ']),
            240,
        )
    }
}

fn near_names(db: &Connection, shelves: &Shelves, key: &str) -> Result<Vec<String>, StoreError> {
    let sql = format!(
        "SELECT entity FROM assertions WHERE {0} UNION SELECT target FROM assertions WHERE target IS NOT NULL AND {0}",
        in_force(shelves)
    );
    let key = text::cut(key, 120);
    let likeness =
        |name: &str| strsim::jaro_winkler(key, name).max(if name.contains(key) { 0.8 } else { 0.0 });
    let mut names: Vec<_> = sql::rows(db, &sql, [], |row| row.get::<_, String>(0))?
        .into_iter()
        .map(|name| (likeness(&name), name))
        .collect();
    names.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(names
        .into_iter()
        .take(MOST_NEAR_NAMES)
        .filter(|(likeness, _)| *likeness > 0.7)
        .map(|(_, name)| name)
        .collect())
}

/// A line on each of the first few entities that a query or its best hits are about.
pub fn context(store: &Store, view: &View, query: &str, hits: &[Hit]) -> Result<Vec<String>, StoreError> {
    let Some(database) = store.existing()? else { return Ok(Vec::new()) };
    database.read(|db| {
        let phrases = |text: &str| {
            let folded = fold(text::cut(text, 1_000));
            let words: Vec<_> = folded.split(' ').collect();
            (1..=WORDS_IN_A_NAME)
                .rev()
                .flat_map(|length| words.windows(length).map(|it| it.join(" ")))
                .collect::<Vec<_>>()
        };
        let mut keys: IndexSet<_> = phrases(query).into_iter().collect();
        for hit in hits.iter().take(MOST_IN_CONTEXT) {
            keys.extend(
                asserted_by(db, &hit.id.as_str().into())?.iter().map(|assertion| fold(&assertion.entity)),
            );
            keys.extend(phrases(&hit.content));
        }
        let (shelves, mut lines) = (view.shelves(db)?, Vec::new());
        for key in keys.iter().take(WORDS_LOOKED_UP * WORDS_IN_A_NAME) {
            if lines.len() < MOST_IN_CONTEXT
                && sql::row(db, "SELECT 1 FROM assertions WHERE entity = ?", [key], |_| Ok(()))?.is_some()
            {
                lines.extend(gather(db, &shelves, key, "", &mut 1_000)?.map(|entity| entity.line()));
            }
        }
        Ok(lines)
    })
}
