//! The places to which a session can be rewound. A rewind may arrive many captures after its turns.

use serde::{Deserialize, Serialize};

use crate::sql::fingerprint;

/// The list is saved after every turn, so it must stay small.
const MOST_STEPS: usize = 200;

/// The latest steps that have not been rewound, oldest first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Steps(Vec<Step>);

/// The fingerprint of the row that the step follows, and the number of its first turn.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Step(Option<i64>, u32);

impl Steps {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Notes a step that starts with turn `next`. If it takes the place of an earlier one, gives the first turn
    /// of that one.
    pub fn take(&mut self, after: Option<&str>, next: u32) -> Option<u32> {
        let after = after.map(|row| fingerprint([row]));
        let replaced = self.0.iter().position(|Step(other, _)| after.is_some() && *other == after);
        let first_rewound = replaced.and_then(|place| self.drop_from(place));
        self.0.push(Step(after, next));
        if self.0.len() > MOST_STEPS {
            self.0.remove(0);
        }
        first_rewound
    }

    /// Drops the last `count` steps, and gives their first turn.
    pub fn undo(&mut self, count: usize) -> Option<u32> {
        self.drop_from(self.0.len().saturating_sub(count))
    }

    fn drop_from(&mut self, place: usize) -> Option<u32> {
        let Step(_, first_turn) = *self.0.get(place)?;
        self.0.truncate(place);
        Some(first_turn)
    }
}
