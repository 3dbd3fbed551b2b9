//! The data of the Memory view. The owner sees every project and every agent's rows.

use serde::{Deserialize, Serialize};
use signet_core::Signet;
use signet_core::recall::Recall;
use signet_harness::text;
use signet_store::memory::{Author, Filter, Memory, Update};
use signet_store::search::Query;
use signet_store::sessions::Position;
use signet_store::{MemoryId, Page, SessionId, View, memory, sessions};

use crate::failure::{Failure, Outcome};

const PAGE: u32 = 50;
const TRANSCRIPT_PAGE: usize = 50_000;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    query: String,
    offset: u32,
}

#[derive(Serialize)]
pub struct Listed<T> {
    items: Vec<T>,
    more: bool,
}

#[derive(Serialize)]
pub struct ShownMemory {
    id: MemoryId,
    content: String,
    #[serde(rename = "type")]
    kind: String,
    tags: Vec<String>,
    pinned: bool,
    forgotten: bool,
    project: Option<String>,
    created: String,
    version: usize,
}

#[derive(Deserialize)]
pub struct Edit {
    id: MemoryId,
    version: usize,
    content: Option<String>,
    pinned: Option<bool>,
    forgotten: Option<bool>,
}

#[derive(Serialize)]
pub struct ShownSession {
    id: SessionId,
    harness: String,
    project: String,
    ended: String,
    title: String,
}

#[derive(Deserialize)]
pub struct Reading {
    id: String,
    from: String,
}

#[derive(Serialize)]
pub struct Read {
    summary: String,
    transcript: Option<sessions::Excerpt>,
}

pub fn memories(signet: &Signet, Wanted { query, offset }: Wanted) -> Outcome<Listed<ShownMemory>> {
    let (view, page) = (View::everything(), Page { offset, limit: PAGE + 1 });
    let found = if query.trim().is_empty() {
        memory::list(&signet.store, &view, &Filter::default(), page)?.memories
    } else {
        // Only memories have an importance, so this leaves out sessions.
        let filter = Filter { importance_min: Some(0.0), ..Filter::default() };
        let limit = offset.saturating_add(page.limit) as usize;
        let hits = Recall::of(signet)
            .search(&Query { text: &query, view: view.clone(), filter, limit, min_score: 0.0 })?
            .hits;
        hits.iter()
            .skip(offset as usize)
            .map(|hit| memory::get(&signet.store, &view, &hit.id.as_str().into()))
            .collect::<Result<_, _>>()?
    };
    Ok(Listed::of(found.into_iter().map(|memory| shown(signet, memory))))
}

pub fn change(
    signet: &Signet,
    Edit { id, version, content, pinned, forgotten }: Edit,
) -> Outcome<ShownMemory> {
    let (view, reason) = (&View::everything(), "in the dashboard");
    if content.is_some() && memory::get(&signet.store, view, &id)?.version() != version {
        return Err(Failure::new(
            "this memory has changed since it was loaded, so nothing was saved",
            "search for it again",
        ));
    }
    let changed = match forgotten {
        Some(true) => memory::forget(&signet.store, view, Author::User, &id, reason),
        Some(false) => memory::restore(&signet.store, view, &id),
        None => memory::edit(
            &signet.store,
            view,
            Author::User,
            &id,
            Update { content, pinned, reason: reason.into(), ..Update::default() },
        ),
    }?;
    Recall::of(signet).embed_now(&id);
    Ok(shown(signet, changed))
}

pub fn sessions(signet: &Signet, Wanted { offset, .. }: Wanted) -> Outcome<Listed<ShownSession>> {
    let found = sessions::list(&signet.store, &View::everything(), Page { offset, limit: PAGE + 1 })?;
    Ok(Listed::of(found.into_iter().map(|session| ShownSession {
        project: session.project.map_or("global".into(), |project| signet.host.show(&project.folder)),
        ended: signet.host.clock.show_time(session.ended),
        title: text::one_line(if session.asked.is_empty() { &session.outcome } else { &session.asked }, 100),
        id: session.id,
        harness: session.harness,
    })))
}

pub fn session(signet: &Signet, Reading { id, from }: Reading) -> Outcome<Read> {
    let page = (from.parse::<Position>().unwrap_or_default(), TRANSCRIPT_PAGE);
    let expansion = sessions::expand(&signet.store, &View::everything(), &id, Some(page))?;
    Ok(Read { summary: expansion.node.content, transcript: expansion.transcript })
}

impl<T> Listed<T> {
    /// From one more than a page, if there are so many.
    fn of(mut found: impl Iterator<Item = T>) -> Self {
        Self { items: found.by_ref().take(PAGE as usize).collect(), more: found.next().is_some() }
    }
}

fn shown(signet: &Signet, memory: Memory) -> ShownMemory {
    ShownMemory {
        version: memory.version(),
        forgotten: memory.forgotten_at.is_some(),
        project: memory.project.map(|project| signet.host.show(&project.folder)),
        created: signet.host.clock.show_date(memory.created_at),
        id: memory.id,
        content: memory.content,
        kind: memory.kind,
        tags: memory.tags,
        pinned: memory.pinned,
    }
}
