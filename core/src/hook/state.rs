//! What a session's model has been sent, as one hook leaves it for the next.

use serde::{Deserialize, Serialize};
use signet_store::{MemoryId, SessionId, live};

use crate::prompt::Seen;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct State {
    pub context: Seen,
    /// The memories in the briefing.
    pub briefed: Vec<MemoryId>,
    /// The memories sent beside prompts that are still in the history.
    pub recalled: Vec<MemoryId>,
    /// The same for past sessions.
    pub pointed_to: Vec<SessionId>,
    /// Some harnesses name the model at the start only.
    pub model: Option<String>,
}

impl live::State for State {
    fn compacted(&mut self) {
        self.context.compacted();
        self.recalled.clear();
        self.pointed_to.clear();
    }
}
