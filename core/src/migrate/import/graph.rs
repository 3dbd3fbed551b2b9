//! The old graph, as assertions. It had no projects, so an entity goes where the memories that named it went.

use std::collections::{BTreeSet, HashMap};

use signet_harness::text;
use signet_store::assertions::{self, Assertion, Claim, LONGEST_STATEMENT, Placed};
use signet_store::{MemoryId, Project};

use super::context::{BATCH, Import};
use super::old_store::{OldStore, Row};
use super::{ImportError, Tally, memories};

const BOOKKEEPING: [&str; 2] = ["chunk_group", "skill"];
/// Each table of edges, with its column for the kind of edge.
const EDGES: [(&str, &str); 2] = [("entity_dependencies", "dependency_type"), ("relations", "relation_type")];

/// A project's key and an owning agent; `None` is all of them.
type Place = (Option<Project>, Option<String>);

struct Entity {
    name: String,
    places: BTreeSet<Place>,
}

struct Facts<'a> {
    import: &'a Import<'a>,
    batch: Vec<Placed>,
    tally: Tally,
}

pub(super) fn take(import: &Import, old: &OldStore) -> Result<Tally, ImportError> {
    let mut facts = Facts { import, batch: Vec::new(), tally: Tally::of("graph facts") };
    let entities = take_entities(&mut facts, old)?;
    take_attributes(&mut facts, old, &entities)?;
    take_edges(&mut facts, old, &entities)?;
    facts.store()?;
    Ok(facts.tally)
}

fn take_entities(facts: &mut Facts, old: &OldStore) -> Result<HashMap<String, Entity>, ImportError> {
    let mut named_in: HashMap<String, BTreeSet<Place>> = HashMap::new();
    let sql = "SELECT entity_id, memories.* FROM memory_entity_mentions JOIN memories ON id = memory_id";
    old.each(&["memory_entity_mentions", "memories"], sql, [], |row| {
        let places = named_in.entry(row.text("entity_id").unwrap_or_default()).or_default();
        if memories::reason_to_skip(&row).is_none() {
            places.insert(memories::place_of(facts.import, &row));
        }
        Ok::<_, ImportError>(())
    })?;

    let mut entities = HashMap::new();
    old.each(&["entities"], "SELECT * FROM entities", [], |row| {
        let [id, name, kind] =
            ["id", "name", "entity_type"].map(|column| row.text(column).unwrap_or_default());
        if !facts.is_current(&row) || BOOKKEEPING.contains(&kind.as_str()) {
            return Ok(());
        }
        let places = named_in.remove(&id).unwrap_or_else(|| [Place::default()].into());
        facts.assert(
            &name,
            Claim::Identity { kind, description: statement(&row, "description") },
            &places,
            None,
        )?;
        entities.insert(id, Entity { name, places });
        Ok::<_, ImportError>(())
    })?;
    Ok(entities)
}

fn take_attributes(
    facts: &mut Facts,
    old: &OldStore,
    entities: &HashMap<String, Entity>,
) -> Result<(), ImportError> {
    let mut aspects = HashMap::new();
    old.each(&["entity_aspects"], "SELECT * FROM entity_aspects", [], |row| {
        let entity = row.text("entity_id").and_then(|id| entities.get(&id)).filter(|_| is_active(&row));
        aspects.extend(row.text("id").zip(entity.zip(row.text("name"))));
        Ok::<_, ImportError>(())
    })?;
    old.each(&["entity_attributes"], "SELECT * FROM entity_attributes", [], |row| {
        if !facts.is_current(&row) {
            return Ok(());
        }
        let Some((entity, aspect)) = row.text("aspect_id").and_then(|id| aspects.get(&id)) else {
            facts.tally.skip("with no entity", 1);
            return Ok(());
        };
        let content = statement(&row, "content");
        let claim = match row.is("kind", "constraint") {
            true => Claim::Constraint { content },
            false => Claim::Attribute { aspect: aspect.clone(), content },
        };
        facts.assert(&entity.name, claim, &entity.places, row.text("memory_id"))
    })
}

fn take_edges(
    facts: &mut Facts,
    old: &OldStore,
    entities: &HashMap<String, Entity>,
) -> Result<(), ImportError> {
    let mut seen = BTreeSet::new();
    for (table, kind) in EDGES {
        old.each(&[table], &format!("SELECT * FROM {table}"), [], |row| {
            let edge = ["source_entity_id", "target_entity_id", kind]
                .map(|column| row.text(column).unwrap_or_default());
            let ends = entities.get(&edge[0]).zip(entities.get(&edge[1]));
            let relation = edge[2].clone();
            let Some((source, target)) = ends.filter(|_| facts.is_current(&row) && seen.insert(edge)) else {
                return Ok(());
            };
            let both =
                source.places.iter().flat_map(|a| target.places.iter().filter_map(move |b| overlap(a, b)));
            facts.assert(
                &source.name,
                Claim::Dependency { relation, target: target.name.clone() },
                &both.collect(),
                None,
            )
        })?;
    }
    Ok(())
}

impl Facts<'_> {
    fn is_current(&mut self, row: &Row) -> bool {
        (self.import.advance)();
        self.tally.skip("superseded or deleted", usize::from(!is_active(row)));
        is_active(row)
    }

    /// Once on the memory that it rests on, if any; else once in each place.
    fn assert(
        &mut self,
        entity: &str,
        claim: Claim,
        places: &BTreeSet<Place>,
        memory: Option<String>,
    ) -> Result<(), ImportError> {
        let merged_into = memory.as_ref().map(|id| self.import.ledger.get(id)).transpose()?.flatten();
        let everywhere = [Place::default()].into();
        let places = if memory.is_some() || places.is_superset(&everywhere) { &everywhere } else { places };
        let (assertion, memory) = (Assertion { entity: entity.into(), claim }, merged_into.or(memory));
        let placed = |(project, owner): Place| Placed {
            assertion: assertion.clone(),
            memory: memory.clone().map(MemoryId::from),
            project,
            owner,
        };
        self.batch.extend(places.iter().cloned().map(placed));
        if self.batch.len() >= BATCH { self.store() } else { Ok(()) }
    }

    fn store(&mut self) -> Result<(), ImportError> {
        let batch = std::mem::take(&mut self.batch);
        let offered = batch.len();
        let taken =
            if self.import.dry_run { offered } else { assertions::import(&self.import.signet.store, batch)? };
        self.tally.taken += taken;
        self.tally.skip("here already or of a skipped memory", offered - taken);
        Ok(())
    }
}

fn is_active(row: &Row) -> bool {
    row.text("status").is_none_or(|status| status == "active")
}

fn statement(row: &Row, column: &str) -> String {
    text::one_line(&row.text(column).unwrap_or_default(), LONGEST_STATEMENT)
}

/// Where both places can be seen from.
fn overlap(a: &Place, b: &Place) -> Option<Place> {
    Some((narrower(&a.0, &b.0)?, narrower(&a.1, &b.1)?))
}

/// `None` stands for all, so it gives way to the other. Two that differ have nothing in common.
fn narrower<T: Clone + PartialEq>(a: &Option<T>, b: &Option<T>) -> Option<Option<T>> {
    match (a, b) {
        (Some(a), Some(b)) if a != b => None,
        _ => Some(a.clone().or(b.clone())),
    }
}
