//! The data of the Memory view.

use serde::{Deserialize, Serialize};
use signet_core::Signet;
use signet_core::curation::{self, Warning};
use signet_store::memory::{self, Mark, Memory, MemoryError, Scope, Sought, Update};
use signet_store::{MemoryId, View};

use super::listing::{Criteria, Listed, Wanted, project_named};
use super::rows::{ErasureReport, MemoryRow, Named};
use crate::failure::{Failure, Outcome};

/// What is `None` stays, or in a new memory is the usual.
#[derive(Deserialize)]
pub struct Fields {
    content: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    tags: Option<String>,
    importance: Option<f64>,
    project: Option<String>,
}

#[derive(Deserialize)]
pub struct Edit {
    id: MemoryId,
    /// That of the row from which the form was filled.
    version: usize,
    fields: Fields,
}

#[derive(Deserialize)]
pub struct Marking {
    ids: Vec<MemoryId>,
    mark: Mark,
}

#[derive(Deserialize)]
pub struct Several {
    ids: Vec<MemoryId>,
}

#[derive(Serialize)]
pub struct Edited {
    memory: MemoryRow,
    warnings: Vec<Warning>,
}

#[derive(Serialize)]
pub struct Marked {
    memories: Vec<MemoryRow>,
    /// Those that did not have the mark already.
    changed: Vec<MemoryId>,
    warnings: Vec<Warning>,
}

#[derive(Serialize)]
pub struct Added {
    memory: MemoryRow,
    is_new: bool,
    /// How many others it may have outdated.
    close: usize,
    warnings: Vec<Warning>,
}

#[derive(Serialize)]
pub struct WithHistory {
    memory: MemoryRow,
    /// The latest first.
    history: Vec<Revision>,
}

#[derive(Serialize)]
struct Revision {
    until: String,
    reason: String,
    content: String,
}

pub fn list(signet: &Signet, wanted: Wanted) -> Outcome<Listed<MemoryRow>> {
    let criteria = wanted.criteria(signet)?;
    let (found, total, is_total_exact) =
        match memory::get(&signet.store, &criteria.view, &criteria.query.as_str().into()) {
            Ok(with_that_id) => (vec![with_that_id], 1, true),
            // The index does not know the forgotten ones.
            Err(MemoryError::NotFound(_)) if criteria.query.is_empty() || criteria.filter.forgotten => {
                let (filter, page) = (criteria.filter_by_words(), criteria.rows_needed());
                let listing = memory::list(&signet.store, &criteria.view, &filter, page)?;
                (listing.memories, listing.total as usize, true)
            }
            Err(MemoryError::NotFound(_)) => return search(signet, &criteria),
            Err(error) => return Err(error.into()),
        };
    let (page, more) = criteria.next_page(found, |memory| &memory.id);
    let items = page.into_iter().map(|memory| MemoryRow::of(signet, memory)).collect();
    Ok(Listed { items, more, total, is_total_exact })
}

fn search(signet: &Signet, criteria: &Criteria) -> Outcome<Listed<MemoryRow>> {
    let (hits, is_total_exact) = criteria.search(signet, Sought::Memories)?;
    let total = hits.len();
    let (page, more) = criteria.next_page(hits, |hit| &hit.id);
    let mut items = Vec::new();
    for hit in page {
        items.push(MemoryRow::of(signet, memory::get(&signet.store, &criteria.view, &hit.id.into())?));
    }
    Ok(Listed { items, more, total, is_total_exact })
}

pub fn with_history(signet: &Signet, Named { id }: Named<MemoryId>) -> Outcome<WithHistory> {
    let memory = memory::get(&signet.store, &View::everything(), &id).map_err(explained)?;
    let shown = |past: &memory::Revision| Revision {
        until: signet.host.clock.show_time(past.until),
        reason: past.reason.clone(),
        content: past.content.clone(),
    };
    let history = memory.history.iter().rev().map(shown).collect();
    Ok(WithHistory { memory: MemoryRow::of(signet, memory), history })
}

pub fn add(signet: &Signet, fields: Fields) -> Outcome<Added> {
    let project = fields.project.map(|id| project_named(signet, &id)).transpose()?.flatten();
    let view = project.as_ref().map_or_else(View::everything, |project| View::of_project(project.id.clone()));
    let usual = Memory::default();
    let new = Memory {
        content: fields.content.unwrap_or_default(),
        kind: fields.kind.unwrap_or_default(),
        tags: Vec::from_iter(fields.tags),
        importance: fields.importance.unwrap_or(usual.importance),
        project,
        ..usual
    };
    let curation::Remembered { memory, is_new, close, warnings } =
        curation::remember(signet, &view, new, None)?;
    Ok(Added { memory: MemoryRow::of(signet, memory), is_new, close: close.len(), warnings })
}

pub fn edit(signet: &Signet, Edit { id, version, fields }: Edit) -> Outcome<Edited> {
    let view = View::everything();
    if memory::get(&signet.store, &view, &id).map_err(explained)?.version() != version {
        let message = "this memory has changed since it was loaded, so nothing was saved";
        return Err(Failure::new(message, "compare the two texts, and save again"));
    }
    let Fields { content, kind, tags, importance, project } = fields;
    let scope = match project {
        Some(id) => Some(project_named(signet, &id)?.map_or(Scope::Global, Scope::Project)),
        None => None,
    };
    let (tags, reason) = (tags.map(|tags| vec![tags]), "edited in the dashboard".into());
    let update = Update { content, kind, tags, importance, pinned: None, scope, reason };
    let (memory, warnings) = curation::edit(signet, &view, &id, update)?;
    Ok(Edited { memory: MemoryRow::of(signet, memory), warnings })
}

pub fn mark(signet: &Signet, Marking { ids, mark }: Marking) -> Outcome<Marked> {
    let (marked, warnings) = curation::mark(signet, &View::everything(), &ids, mark).map_err(explained)?;
    let memories = marked.memories.into_iter().map(|memory| MemoryRow::of(signet, memory)).collect();
    Ok(Marked { memories, changed: marked.changed, warnings })
}

pub fn purge(signet: &Signet, Several { ids }: Several) -> Outcome<ErasureReport> {
    let mut erased = curation::purge(signet, &View::everything(), &ids)?;
    if ids.len() > 1 {
        erased.what = format!("{} memories", ids.len());
    }
    Ok(ErasureReport::of(signet, erased))
}

/// The page sees every project, so the command line's advice on a missing memory does not fit.
fn explained(error: MemoryError) -> Failure {
    match error {
        MemoryError::NotFound(id) => Failure::new(
            format!("the memory `{id}` has been erased, so nothing was changed"),
            "reload the page",
        ),
        other => other.into(),
    }
}
