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

/// `message`, after the history if there is any.
pub(super) fn before(
    store: &Store,
    harnesses: Harnesses,
    project: &Project,
    message: &str,
) -> Result<String, StoreError> {
    let mut turns = sessions::recent_turns(store, project, MOST_SESSIONS, MOST_TURNS)?;
    // An imported summary repeats its own transcript, and ends nothing.
    turns.retain(|turn| turn.kind != TurnKind::Summary);
    let end = turns.iter().position(|turn| turn.kind == TurnKind::Compaction).unwrap_or(turns.len());
    let summary = turns.get(end).map(entry);

    // The summary's room is set aside first, since it stands for all that came before.
    let mut room = BUDGET - History::START.len() - summary.as_ref().map_or(0, |it| text::chars(it) + 1);
    let fitting = turns[..end].iter().map(entry).map_while(|entry| {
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
    let indented = injected::quote(text::cut(&turn.text, LONGEST_ENTRY + 1)).replace('\n', "\n  ");
    let kept = text::cut(&indented, LONGEST_ENTRY - 20);
    let mark =
        if text::chars(&turn.text) > LONGEST_ENTRY || kept.len() < indented.len() { " [cut]" } else { "" };
    text::normalise(&format!("{speaker}: {kept}{mark}"))
}
