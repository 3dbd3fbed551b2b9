//! The line that tells the user what was recalled for their prompt.

use signet_harness::text;
use signet_store::memory::Memory;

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
