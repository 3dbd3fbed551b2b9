//! A value with a counter of its changes, which is all that orders them.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Versioned<T>(pub u32, pub T);

impl<T: Clone + PartialEq + Serialize> Versioned<T> {
    /// Takes a value from this machine. Returns whether that is a change.
    pub fn set(&mut self, value: &T) -> bool {
        if self.1 == *value {
            return false;
        }
        *self = Self(self.0.saturating_add(1), value.clone());
        true
    }

    /// The one that was changed more often wins. Between equals any rule will do that all machines share.
    pub fn merge(&mut self, other: &Self) {
        if other.0 > self.0
            || (other.0 == self.0 && other.1 != self.1 && as_json(&other.1) > as_json(&self.1))
        {
            self.clone_from(other);
        }
    }
}

/// Adds those of `more` that are new, and puts all in the one order that every machine gives them.
pub(super) fn unite<T: Clone + PartialEq + Serialize>(set: &mut Vec<T>, more: &[T]) {
    set.extend_from_slice(more);
    set.sort_by_cached_key(as_json);
    set.dedup();
}

pub(super) fn as_json<T: Serialize>(value: &T) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
