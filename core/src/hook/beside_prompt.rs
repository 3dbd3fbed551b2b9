//! What goes beside a user's prompt: the runtime context when it is news, and what is recalled.

use signet_harness::injected::Block;
use signet_harness::{Role, Route, text};
use signet_store::{Caller, live};

use super::state::State;
use super::{notice, recall};
use crate::briefing;
use crate::signet::Signet;

/// Leaves room for recalled memories on the tightest route.
const SNAPSHOT_SHARE: usize = 3;
const SNAPSHOT_LIMIT: usize = 24_000;

/// Gives the text for the model, and a line for the user.
pub(super) fn deliver(
    signet: &Signet,
    caller: &mut Caller,
    prompt: &str,
    kept: bool,
    route: Route,
    faults: &mut Vec<String>,
) -> (String, Option<String>) {
    let before: State = live::state(&signet.store, caller).unwrap_or_default();
    let mut state = before.clone();
    caller.model = caller.model.take().or(state.model.clone());

    let contexts = briefing::contexts(signet, caller);
    faults.extend(contexts.messages());
    let room = route.cap.map_or(SNAPSHOT_LIMIT, |cap| cap / SNAPSHOT_SHARE);
    let ending = "\n[Cut here for length. The rest: `signet prompt --json`]";
    let snapshot = text::cut_units(&contexts.assembly.snapshot(), room, ending);
    let context = state.context.update(&snapshot, kept).map(|message| Block::wrap("context", &message));

    let mut recalled = None;
    if caller.role == Role::Lead && signet.config().recall.on_prompt {
        match recall::for_prompt(signet, caller, prompt, &state) {
            Ok(notes) => recalled = notes,
            Err(fault) => faults.push(format!("recall: {fault}")),
        }
    }
    if kept && let Some(recalled) = &recalled {
        state.recalled.extend(recalled.memories.iter().map(|memory| memory.id.clone()));
        state.pointed_to.extend(recalled.sessions.iter().map(|session| session.id.clone()));
    }
    if state != before {
        faults.extend(live::save_state(&signet.store, caller, &state).err().map(|fault| fault.to_string()));
    }
    let announced = recalled.as_ref().filter(|_| signet.config().recall.announce);
    let notice = announced.map(|recalled| notice::of(&recalled.memories, recalled.sessions.len()));
    let blocks: Vec<_> = context.into_iter().chain(recalled.map(|notes| notes.text)).collect();
    (signet.harnesses.portable(&blocks.join("\n\n")), notice)
}
