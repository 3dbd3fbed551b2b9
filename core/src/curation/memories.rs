//! Storing and changing memories as the user.

use std::collections::BTreeMap;

use serde::Serialize;
use signet_store::memory::{self, Author, Mark, Marked, Memory, MemoryError, Placement, Update};
use signet_store::{MemoryId, StoreError, View};

use crate::briefing;
use crate::recall::Recall;
use crate::signet::Signet;

/// Something that the user may not expect of a change that was made.
#[derive(Debug, Serialize)]
pub struct Warning {
    pub message: String,
    pub hint: Option<&'static str>,
}

pub struct Remembered {
    pub memory: Memory,
    /// False if its project had the same text already.
    pub is_new: bool,
    /// The memories that it may have outdated.
    pub close: Vec<Memory>,
    pub warnings: Vec<Warning>,
}

/// Stores `new`, in place of the memory `superseded` if there is one.
pub fn remember(
    signet: &Signet,
    view: &View,
    new: Memory,
    superseded: Option<(&MemoryId, Placement)>,
) -> Result<Remembered, MemoryError> {
    let given = new.content.clone();
    let (memory, stored) = match superseded {
        Some((old, placement)) => memory::supersede(&signet.store, view, Author::User, old, new, placement)?,
        None => memory::remember(&signet.store, Author::User, new)?,
    };
    let warnings = follow_up(signet, &memory, &given)?;
    let close = Recall::of(signet).close_to(view, &memory.id);
    Ok(Remembered { memory, is_new: stored.is_new, close, warnings })
}

pub fn edit(
    signet: &Signet,
    view: &View,
    id: &MemoryId,
    update: Update,
) -> Result<(Memory, Vec<Warning>), MemoryError> {
    let given = update.content.clone();
    let memory = memory::edit(&signet.store, view, Author::User, id, update)?;
    let warnings = follow_up(signet, &memory, given.as_deref().unwrap_or(&memory.content))?;
    Ok((memory, warnings))
}

/// Forgets, restores, pins or unpins all of the memories, or none.
pub fn mark(
    signet: &Signet,
    view: &View,
    ids: &[MemoryId],
    mark: Mark,
) -> Result<(Marked, Vec<Warning>), MemoryError> {
    let marked = memory::mark_all(&signet.store, view, ids, mark)?;
    if mark == Mark::Forgotten {
        return Ok((marked, Vec::new()));
    }
    let recall = Recall::of(signet);
    marked.memories.iter().for_each(|memory| recall.embed_now(&memory.id));
    let one_pin_a_project: BTreeMap<_, _> =
        marked.memories.iter().filter(|memory| memory.pinned).map(|pin| (&pin.project, pin)).collect();
    let mut warnings = Vec::new();
    for pin in one_pin_a_project.into_values() {
        warnings.extend(pins_left_out(signet, pin)?);
    }
    Ok((marked, warnings))
}

fn follow_up(signet: &Signet, written: &Memory, given_content: &str) -> Result<Vec<Warning>, StoreError> {
    Recall::of(signet).embed_now(&written.id);
    let mut warnings = Vec::new();
    if written.was_redacted_from(given_content) {
        let message = "what looked like a secret was redacted; `signet secret put NAME` keeps one".into();
        warnings.push(Warning { message, hint: None });
    }
    if written.pinned {
        warnings.extend(pins_left_out(signet, written)?);
    }
    Ok(warnings)
}

/// A new pin may push out an older one as well as not fit itself.
fn pins_left_out(signet: &Signet, pin: &Memory) -> Result<Option<Warning>, StoreError> {
    let caller = match &pin.project {
        Some(project) => signet.caller_in(&project.folder),
        None => signet.caller_here(),
    };
    let left_out = briefing::pins_left_out(signet, &caller)?;
    let Some(first) = left_out.iter().find(|id| **id == pin.id).or(left_out.first()) else { return Ok(None) };
    let message = match left_out.len() - 1 {
        0 => format!("the pin {first} does not fit in the briefing"),
        others => format!("the pin {first} and {others} more do not fit in the briefing"),
    };
    Ok(Some(Warning { message, hint: Some(briefing::ROOM_FOR_PINS) }))
}
