//! Pinned memories, which are the user's standing rules. They have a section of their own, which no other
//! memory's text can get into.

use signet_harness::{files, injected, text};
use signet_store::View;
use signet_store::memory::{self, Memory, Pinning};

use super::request::Request;
use crate::prompt::ProviderError;

const INTRODUCTION: &str = "The user's standing rules, which the user pinned. Follow them.";
/// Left free for the section's tags and the line that counts the rest.
const MARGIN: usize = 110;
/// No budget that a model could use holds more.
const MOST_PINS: u32 = 5_000;

pub(super) fn list(request: &Request) -> Result<String, ProviderError> {
    let view = View::of(request.caller);
    let stored = request.read_store(|store| memory::foremost(store, &view, Pinning::Pinned, MOST_PINS));
    let pins = match stored {
        Some(pins) => pins,
        None => items_of_memory_file(request)?.into_iter().filter(|memory| memory.pinned).collect(),
    };
    if pins.is_empty() {
        return Ok(String::new());
    }
    let budget = request.settings.budget("pins").unwrap_or(usize::MAX);
    let mut room = budget.saturating_sub(INTRODUCTION.len() + MARGIN);
    let (mut lines, mut left_out) = (vec![INTRODUCTION.to_owned()], 0);
    for pin in pins {
        // Half a rule may say the opposite of the whole, so one that is too long makes way for shorter ones.
        let item = injected::quote(&format!("- {}", text::one_line(&pin.content, usize::MAX)));
        match room.checked_sub(text::chars(&item) + 1) {
            Some(left) => {
                room = left;
                request.memories.borrow_mut().push((pin.id, item.clone()));
                lines.push(item);
            }
            None => left_out += 1,
        }
    }
    if left_out > 0 {
        lines.push(format!("[{left_out} more did not fit: run `signet memory list --pinned`]"));
    }
    Ok(lines.join("\n"))
}

/// What stands in for a store that cannot be read, unless the harness sends that file itself.
pub(super) fn items_of_memory_file(request: &Request) -> std::io::Result<Vec<Memory>> {
    let path = request.signet.workspace.layout.memory_file();
    if request.options.already_read.iter().any(|read| files::same(read, &path)) {
        return Ok(Vec::new());
    }
    Ok(memory::file::listed(&request.signet.store)?.memories)
}
