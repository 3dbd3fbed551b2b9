//! The project's recent conversation, with which a new run starts.

use signet_harness::injected::{self, History};
use signet_harness::text;
use signet_store::sessions::{self, Turn, TurnKind};
use signet_store::{Project, Store, StoreError};

use crate::harnesses::Harnesses;

const BUDGET: usize = 8_000;
const MOST_SESSIONS: u32 = 10;
/// More than the budget can hold of any real conversation.
const MOST_TURNS: u32 = 200;
/// So that one huge message does not push out the rest.
const LONGEST_ENTRY: usize = 2_000;
/// An entry like any other, between the turns of two sessions.
const BOUNDARY: &str = "summary: [Another session follows.]";

/// `message`, after the history if there is any.
pub(super) fn before(
    store: &Store,
    harnesses: Harnesses,
    project: &Project,
    message: &str,
) -> Result<String, StoreError> {
    let turns = sessions::recent_turns(store, project, MOST_SESSIONS, MOST_TURNS)?;
    let end = turns.iter().position(|(_, turn)| turn.kind == TurnKind::Compaction).unwrap_or(turns.len());
    let entry_at = |place: usize| {
        let (session, turn) = &turns[place];
        let ends_session = place > 0 && turns[place - 1].0 != *session;
        if ends_session { format!("{}\n{BOUNDARY}", entry(turn)) } else { entry(turn) }
    };
    let summary = if end < turns.len() { Some(entry_at(end)) } else { None };

    // The summary's room is set aside first, since it stands for all that came before.
    let mut room = BUDGET - History::START.len() - summary.as_ref().map_or(0, |it| text::chars(it) + 1);
    let fitting = (0..end).map(entry_at).map_while(|entry| {
        room = room.checked_sub(text::chars(&entry) + 1)?;
        Some(entry)
    });
    let mut entries: Vec<_> = fitting.chain(summary).collect();
    entries.reverse();
    Ok(if entries.is_empty() {
        message.into()
    } else {
        let history = harnesses.escape_markers(entries.join("\n"));
        History::before(&history, message)
    })
}

/// Further lines are indented, so that none can pose as a speaker or as the current message.
fn entry(turn: &Turn) -> String {
    let speaker = if turn.kind == TurnKind::Compaction { "summary" } else { turn.kind.name() };
    let indented = injected::quote(&turn.text).replace('\n', "\n  ");
    let kept = text::both_ends(&indented, LONGEST_ENTRY - 20);
    let mark = if kept == indented { "" } else { " [cut]" };
    text::normalise(&format!("{speaker}: {kept}{mark}"))
}
