//! The project's recent conversation, with which a new run starts.

use crate::sessions::{self, Turn, TurnKind};
use crate::store::StoreError;
use crate::{Caller, Signet, briefing, text};

pub(crate) const START: &str = "[Recent Context]\n";
pub(crate) const END: &str = "\n\n---\n[Current Message]\n";
const BUDGET: usize = 8_000;
const MOST_SESSIONS: u32 = 10;
/// More than the budget can hold of any real conversation.
const MOST_TURNS: u32 = 200;
/// So that one huge message does not push out the rest.
const LONGEST_ENTRY: usize = 2_000;

/// `message`, after the history if there is any.
pub(super) fn before(signet: &Signet, caller: &Caller, message: &str) -> Result<String, StoreError> {
    let mut turns = sessions::recent_turns(signet, &caller.project, MOST_SESSIONS, MOST_TURNS)?;
    // An imported summary repeats its own transcript, and ends nothing.
    turns.retain(|turn| turn.kind != TurnKind::Summary);
    let end = turns.iter().position(|turn| turn.kind == TurnKind::Compaction).unwrap_or(turns.len());
    let summary = turns.get(end).map(entry);

    // The summary's room is set aside first, since it stands for all that came before.
    let mut room = BUDGET - START.len() - summary.as_ref().map_or(0, |it| text::chars(it) + 1);
    let fitting = turns[..end].iter().map(entry).map_while(|entry| {
        room = room.checked_sub(text::chars(&entry) + 1)?;
        Some(entry)
    });
    let mut entries: Vec<_> = fitting.chain(summary).collect();
    entries.reverse();
    Ok(if entries.is_empty() {
        message.into()
    } else {
        let history = briefing::without_control_markers(signet, entries.join("\n"));
        format!("{START}{history}{END}{message}")
    })
}

/// Further lines are indented, so that none can pose as a speaker or as the current message.
fn entry(turn: &Turn) -> String {
    let speaker = if turn.kind == TurnKind::Compaction { "summary" } else { turn.kind.name() };
    let indented = text::quote(text::cut(&turn.text, LONGEST_ENTRY + 1)).replace('\n', "\n  ");
    let kept = text::cut(&indented, LONGEST_ENTRY - 20);
    let mark =
        if text::chars(&turn.text) > LONGEST_ENTRY || kept.len() < indented.len() { " [cut]" } else { "" };
    text::normalise(&format!("{speaker}: {kept}{mark}"))
}
