//! The data of the Sessions view.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use signet_core::{Signet, agents, capture, curation};
use signet_store::memory::Sought;
use signet_store::sessions::{self, Expansion, Node, Recap, Session, SessionError, Turn};
use signet_store::{MemoryId, Page, View};

use super::listing::{Criteria, Listed, Wanted};
use super::rows::{ErasureReport, Found, Named, SessionRow};
use crate::failure::{Failure, Outcome};

const TURNS_ON_A_PAGE: u32 = 200;
/// In characters.
const EXCERPT: usize = 160;

#[derive(Serialize)]
pub struct Detail {
    row: SessionRow,
    started: String,
    agent: Option<String>,
    /// All that is left of a session whose turns have expired.
    summary: String,
    recap: Recap,
    relatives: Vec<Relative>,
    memories: Vec<StoredMemory>,
    commands: Vec<Suggestion>,
}

#[derive(Serialize)]
struct Relative {
    /// `parent`, or how a child came about.
    relation: String,
    session: SessionRow,
}

#[derive(Serialize)]
struct StoredMemory {
    id: MemoryId,
    content: String,
}

#[derive(Serialize)]
struct Suggestion {
    purpose: String,
    line: String,
}

#[derive(Deserialize)]
pub struct Stretch {
    id: String,
    /// The number of the turn before the first.
    after: u32,
}

#[derive(Serialize)]
pub struct Turns {
    turns: Vec<Turn>,
    more: bool,
}

pub fn list(signet: &Signet, wanted: Wanted) -> Outcome<Listed<SessionRow>> {
    capture::catch_up(signet, &signet.caller_here());
    let criteria = wanted.criteria(signet)?;
    if let Ok(with_that_id) = sessions::get(&signet.store, &criteria.view, &criteria.query) {
        let items = vec![SessionRow::of(signet, &with_that_id)];
        return Ok(Listed { items, more: false, total: 1, is_total_exact: true });
    }
    if !criteria.query.is_empty() {
        return search(signet, &criteria);
    }
    let listing = sessions::list(&signet.store, &criteria.view, &criteria.filter, criteria.rows_needed())?;
    let (page, more) = criteria.next_page(listing.sessions, |session| &session.id);
    let items = page.iter().map(|session| SessionRow::of(signet, session)).collect();
    Ok(Listed { items, more, total: listing.total as usize, is_total_exact: true })
}

/// Those whose title or first request has the words, and then those with a turn that matches.
fn search(signet: &Signet, criteria: &Criteria) -> Outcome<Listed<SessionRow>> {
    let (store, view) = (&signet.store, &criteria.view);
    let by_title = sessions::list(store, view, &criteria.filter_by_words(), Page::first(u32::MAX))?.sessions;
    let (hits, is_total_exact) = criteria.search(signet, Sought::Sessions)?;
    let by_title = by_title.iter().map(|session| &*session.id);
    let ids: IndexSet<&str> = by_title.chain(hits.iter().map(|hit| hit.id.as_str())).collect();
    let total = ids.len();

    let (page, more) = criteria.next_page(Vec::from_iter(ids), |id| id);
    let mut items = Vec::new();
    for id in page {
        let mut row = SessionRow::of(signet, &sessions::get(store, view, id)?);
        if let Some(hit) = hits.iter().find(|hit| hit.id == id) {
            row.found = hit.turn.map(|turn| Found { turn, excerpt: hit.excerpt(&criteria.query, EXCERPT) });
        }
        items.push(row);
    }
    Ok(Listed { items, more, total, is_total_exact })
}

pub fn detail(signet: &Signet, Named { id }: Named<String>) -> Outcome<Detail> {
    let (store, view) = (&signet.store, &View::everything());
    let session = sessions::get(store, view, &id).map_err(|error| match error {
        SessionError::NotFound(_) => {
            Failure::new(format!("the session `{id}` has been erased, or never existed"), "choose another")
        }
        other => other.into(),
    })?;
    let Expansion { node, parents, children, linked_memories, .. } =
        sessions::expand(store, view, &session.id, None)?;
    let parents = parents.into_iter().map(|parent| Node { kind: "parent".into(), ..parent });
    let mut relatives = Vec::new();
    // A compaction is a part of the transcript.
    for Node { id, kind, .. } in parents.chain(children).filter(|node| node.kind != "compaction") {
        relatives.push(Relative {
            relation: kind,
            session: SessionRow::of(signet, &sessions::get(store, view, &id)?),
        });
    }
    Ok(Detail {
        row: SessionRow::of(signet, &session),
        started: signet.host.clock.show_time(session.started),
        summary: node.content,
        relatives,
        memories: linked_memories
            .into_iter()
            .map(|it| StoredMemory { id: it.id, content: it.content })
            .collect(),
        commands: commands(signet, &session)?,
        agent: session.agent,
        recap: session.recap,
    })
}

/// The commands that reopen the session, or carry its work on in a connected harness.
fn commands(signet: &Signet, session: &Session) -> Outcome<Vec<Suggestion>> {
    let mut commands = Vec::new();
    if let Some(own) = signet.harnesses.find(&session.harness)
        && !sessions::is_subagent(&signet.store, &session.id)?
    {
        let line = format!("signet session resume {} --all-projects", session.id);
        commands.push(Suggestion { purpose: format!("Resume in {}", own.title()), line });
    }
    // A hand-off is given only within the session's own project.
    let mut folders =
        session.recap.folder.iter().chain(session.project.iter().map(|project| &project.folder));
    let Some(folder) = folders.find(|folder| folder.is_dir()) else { return Ok(commands) };
    for connector in signet.connected().into_iter().filter(|it| agents::takes_hand_off(signet, *it)) {
        let argv = ["signet", "continue", connector.id(), &session.id];
        let line = signet.host.system.command_line_in(&folder.to_string_lossy(), &argv);
        commands.push(Suggestion { purpose: format!("Continue in {}", connector.title()), line });
    }
    Ok(commands)
}

pub fn turns(signet: &Signet, Stretch { id, after }: Stretch) -> Outcome<Turns> {
    let session = sessions::get(&signet.store, &View::everything(), &id)?;
    let mut turns =
        sessions::turns(&signet.store, &session, Page { offset: after, limit: TURNS_ON_A_PAGE + 1 })?;
    let more = turns.len() > TURNS_ON_A_PAGE as usize;
    turns.truncate(TURNS_ON_A_PAGE as usize);
    Ok(Turns { turns, more })
}

pub fn erase(signet: &Signet, Named { id }: Named<String>) -> Outcome<ErasureReport> {
    Ok(ErasureReport::of(signet, curation::erase_session(signet, &View::everything(), &id)?))
}
