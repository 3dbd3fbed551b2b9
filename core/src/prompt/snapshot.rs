//! When the runtime context must be sent again.

use serde::{Deserialize, Serialize};

const HEADING: &str = "The runtime context as of this prompt. It replaces any earlier one.";
const EMPTIED: &str = "There is no runtime context now. Earlier ones no longer apply.";

/// What the model last saw of the runtime context.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Seen {
    #[default]
    Never,
    /// This snapshot is still in its context.
    Holds(String),
    /// It saw one, which may have left traces in a summary but is gone itself.
    Lost,
}

impl Seen {
    /// The message to send for the current `snapshot`, if any, and notes it as sent. `kept` is whether
    /// the harness leaves such a message in the history.
    ///
    /// ```
    /// let mut seen = signet_core::prompt::Seen::Never;
    /// assert!(seen.update("branch: main", true).is_some());
    /// assert!(seen.update("branch: main", true).is_none());
    /// seen.compacted();
    /// assert!(seen.update("branch: main", true).is_some());
    /// ```
    pub fn update(&mut self, snapshot: &str, kept: bool) -> Option<String> {
        match self {
            Self::Never if snapshot.is_empty() => return None,
            Self::Holds(held) if held == snapshot => return None,
            Self::Never | Self::Holds(_) | Self::Lost => {}
        }
        *self = if kept || snapshot.is_empty() { Self::Holds(snapshot.into()) } else { Self::Lost };
        Some(if snapshot.is_empty() { EMPTIED.into() } else { format!("{HEADING}\n\n{snapshot}") })
    }

    pub fn compacted(&mut self) {
        if *self != Self::Never {
            *self = Self::Lost;
        }
    }
}
