//! A memory's revisions, each with a counter that orders them, since the machines' clocks may be wrong.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::versioned::as_json;
use crate::memory::Revision;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct History(Vec<(u32, Revision)>);

impl History {
    /// Oldest first.
    pub fn revisions(&self) -> impl Iterator<Item = &Revision> {
        self.0.iter().map(|(_, revision)| revision)
    }

    /// Puts those that are new after all that it has.
    pub fn append(&mut self, revisions: &[Revision]) {
        let mut known: HashSet<_> = self.revisions().map(as_json).collect();
        for revision in revisions.iter().filter(|revision| known.insert(as_json(revision))) {
            let next = self.0.last().map_or(0, |(last, _)| last.saturating_add(1));
            self.0.push((next, revision.clone()));
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
        self.put_in_order();
    }

    /// Takes its own revisions back, once they are redacted.
    pub fn reword(&mut self, revisions: Vec<Revision>) {
        for ((_, old), new) in self.0.iter_mut().zip(revisions) {
            *old = new;
        }
        self.put_in_order();
    }

    /// A revision that has two counters keeps the lower.
    fn put_in_order(&mut self) {
        self.0.sort_by_cached_key(|(counter, revision)| (*counter, as_json(revision)));
        let mut seen = HashSet::new();
        self.0.retain(|(_, revision)| seen.insert(as_json(revision)));
    }
}
