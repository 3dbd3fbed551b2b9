//! One list of memories from the two copies that a repair has. The snapshot knows more of each memory, and
//! `MEMORY.md` is the later.

use jiff::Timestamp;

use super::file::{self, Listed};
use super::{Memory, Revision};

/// The later states come first, so that they are the ones kept where two memories have one text.
pub(crate) fn merge(mut snapshot: Vec<Memory>, listed: Listed, now: Timestamp) -> Vec<Memory> {
    if listed.is_edited {
        // Its lines may add to the snapshot, but not overrule it.
        snapshot.extend(listed.memories);
        return snapshot;
    }
    let mut merged = Vec::new();
    for later in listed.memories {
        match snapshot.iter().position(|earlier| is_same_memory(earlier, &later)) {
            Some(place) => merged.push(brought_up_to_date(snapshot.remove(place), later, now)),
            None => merged.push(later),
        }
    }
    merged.extend(snapshot);
    merged
}

fn is_same_memory(earlier: &Memory, later: &Memory) -> bool {
    if !later.id.is_empty() {
        return earlier.id == later.id;
    }
    let could_be_listed = earlier.project.is_none() && !earlier.private && earlier.forgotten_at.is_none();
    could_be_listed && file::shows(later, earlier)
}

fn brought_up_to_date(mut memory: Memory, later: Memory, now: Timestamp) -> Memory {
    if !file::shows(&later, &memory) {
        let Memory { content, kind, tags, importance, .. } = memory.clone();
        let reason = "changed since the snapshot".into();
        memory.history.push(Revision { until: now, reason, content, kind, tags, importance });
        (memory.content, memory.updated_at) = (later.content, now);
    }
    Memory { pinned: later.pinned, forgotten_at: None, ..memory }
}
