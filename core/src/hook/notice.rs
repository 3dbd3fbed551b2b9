//! The line that tells the user what was recalled for their prompt, and what another machine has pinned.

use signet_harness::{Role, text};
use signet_store::Caller;
use signet_store::memory::Memory;
use signet_store::sync::{Channel, take_arrived_pins};

use crate::signet::Signet;

const LONGEST_EXCERPT: usize = 60;

/// `sessions` is how many past sessions were pointed to.
pub(super) fn of(memories: &[Memory], sessions: usize) -> String {
    let mut parts = Vec::new();
    if let Some((first, others)) = memories.split_first() {
        parts.push(format!("\"{}\"", text::one_line(&first.content, LONGEST_EXCERPT)));
        if !others.is_empty() {
            parts.push(text::counted(others.len(), "more memory", "more memories"));
        }
    }
    if sessions > 0 {
        parts.push(text::counted(sessions, "past session", "past sessions"));
    }
    format!("Signet recalled {}.", parts.join(", "))
}

pub(super) fn with_arrived_pins(signet: &Signet, caller: &Caller, notice: Option<String>) -> Option<String> {
    if caller.role != Role::Lead {
        return notice;
    }
    // If the store is busy, the next prompt tells of them.
    let pins = take_arrived_pins(&signet.store, Channel::Prompt).unwrap_or_default();
    let Some((first, others)) = pins.split_first() else { return notice };
    let mut line = format!("Another machine pinned \"{}\"", text::one_line(&first.content, LONGEST_EXCERPT));
    if !others.is_empty() {
        line += &format!(" and {} more", others.len());
    }
    Some(match notice {
        Some(recalled) => format!("{line}. {recalled}"),
        None => format!("{line}."),
    })
}
