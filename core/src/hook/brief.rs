//! The briefing for a session: frozen, fitted to its route, and followed by `AGENTS.md` where needed.

use std::path::PathBuf;

use signet_harness::{Connector, Reading, Route, text};
use signet_store::{Caller, MemoryId, live};

use super::instructions;
use super::state::State;
use crate::briefing::{self, Options};
use crate::capture;
use crate::prompt::Part;
use crate::signet::Signet;

pub(super) fn deliver(
    signet: &Signet,
    connector: &dyn Connector,
    caller: &Caller,
    rebuild: bool,
    route: Route,
    reading: Reading,
    faults: &mut Vec<String>,
) -> String {
    // On a capped route, the user's instructions and the briefing may each count on half.
    let instructions =
        instructions::to_send(signet, connector, caller, &reading, route.cap.map(|cap| cap / 2));
    let instructions = instructions.unwrap_or_else(|fault| {
        faults.push(fault.to_string());
        briefing::fault_notice(caller, faults)
    });
    let room = route
        .cap
        .map(|cap| cap.saturating_sub(instructions.as_ref().map_or(0, |it| text::utf16_units(it) + 2)));

    let fits = |frozen: &String| room.is_none_or(|room| text::utf16_units(frozen) <= room);
    let frozen =
        if rebuild { None } else { live::frozen_briefing(&signet.store, caller).ok().flatten().filter(fits) };
    let briefing = frozen.unwrap_or_else(|| {
        capture::catch_up(signet, caller);
        let (text, memories) = build(signet, caller, reading.files, room, faults);
        let frozen = live::freeze_briefing(&signet.store, caller, &text, |state: &mut State| {
            if rebuild {
                live::State::compacted(state);
            }
            state.briefed = memories;
            state.model = caller.model.clone().or(state.model.take());
        });
        faults.extend(frozen.err().map(|fault| fault.to_string()));
        text
    });
    let parts: Vec<_> =
        std::iter::once(briefing).filter(|text| !text.is_empty()).chain(instructions).collect();
    parts.join("\n\n")
}

/// The text, and the ids of the memories in it.
fn build(
    signet: &Signet,
    caller: &Caller,
    already_read: Vec<PathBuf>,
    room: Option<usize>,
    faults: &mut Vec<String>,
) -> (String, Vec<MemoryId>) {
    let mut briefing = briefing::assemble(signet, caller, &Options { already_read, ..Options::default() });
    faults.extend(briefing.messages());
    let mut text = briefing.text();
    if let Some(room) = room.filter(|room| text::utf16_units(&text) > *room) {
        let pointer = format!(
            "[This harness takes only a short briefing. All of it: `signet prompt --role {}`]",
            caller.role
        );
        briefing.assembly.insert(Part::new("capped", 891.0, "built in", pointer.clone()));
        briefing.assembly.fit_whole(room);
        text = text::cut_units(&briefing.text(), room, &format!("\n{pointer}"));
    }
    let memories = briefing.memories_in(&text);
    (text, memories)
}
