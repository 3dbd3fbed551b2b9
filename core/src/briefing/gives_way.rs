//! The order in which sections make room.

/// Over the total budget, the first of these gives way first.
#[derive(Debug, Clone, Copy)]
pub(super) enum GivesWay {
    Skills,
    Heartbeat,
    RecentSessions,
    MemoryFile,
    Memories,
    Orchestration,
    Configured,
    User,
    Identity,
    Soul,
    Pins,
}

impl From<GivesWay> for u8 {
    fn from(turn: GivesWay) -> Self {
        turn as u8
    }
}
