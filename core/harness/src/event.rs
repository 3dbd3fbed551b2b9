//! A hook's question and Signet's answer, in no harness's words.

use std::path::PathBuf;

use crate::role::Role;
use crate::tool::NativeTool;
use crate::transcript::Transcript;

/// The subcommand of `signet hook`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hook {
    SessionStart,
    UserPromptSubmit,
    CompactionComplete,
    SessionEnd,
    /// For plugins that register tools natively.
    Tools,
    /// For harnesses in which a plugin approves its own tools call by call.
    ToolApproval,
}

impl Hook {
    /// Whether it tells of something that was said, or of a subagent that was given a task.
    pub fn concerns_capture(self) -> bool {
        matches!(
            self,
            Self::SessionStart | Self::UserPromptSubmit | Self::CompactionComplete | Self::SessionEnd
        )
    }

    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "session-start" => Self::SessionStart,
            "user-prompt-submit" => Self::UserPromptSubmit,
            "compaction-complete" => Self::CompactionComplete,
            "session-end" => Self::SessionEnd,
            "tools" => Self::Tools,
            "tool-approval" => Self::ToolApproval,
            _ => return None,
        })
    }
}

#[derive(Debug, Clone)]
pub struct Event {
    pub session: SessionInfo,
    pub action: Action,
}

impl Event {
    /// Cuts a prompt down to the `words` that the user typed, as the transcript's reader does. So a harness's
    /// notice recalls nothing, and an off-record prompt is found again.
    pub fn keeping_typed(mut self, words: fn(&str) -> &str) -> Self {
        if let Action::Prompt { text, .. } = &mut self.action {
            *text = words(text).to_owned();
        }
        self
    }
}

/// What a harness says of a session.
#[derive(Debug, Clone, Default)]
pub struct SessionInfo {
    /// Without an id nothing is frozen or captured. A subagent has its own.
    pub id: Option<String>,
    /// For a subagent, the id of the session that started it.
    pub started_by: Option<String>,
    /// The harness's id for the turn, which its prompt's hook and its end's hook share.
    pub turn: Option<String>,
    /// The harness's id for a tool call. By it the tool server learns the session from the hook that came before.
    pub tool_call: Option<String>,
    pub cwd: Option<PathBuf>,
    /// The file in which the harness keeps the conversation.
    pub transcript: Option<PathBuf>,
    /// `cwd` is the harness's own folder rather than the user's project, so memories are global.
    pub in_own_workspace: bool,
    pub model: Option<String>,
    /// The most trust that this turn may have. `SIGNET_ROLE` can lower it further.
    pub role: Role,
    /// The [`Run::ticket`](super::Run::ticket), where the environment cannot carry it.
    pub ticket: Option<String>,
    /// The session is meant to stay off the disk.
    pub incognito: bool,
}

#[derive(Debug, Clone)]
pub enum Action {
    /// The model needs its briefing.
    Brief {
        /// The context was cleared or compacted, so the frozen briefing is built anew.
        rebuild: bool,
        route: Route,
        reading: Reading,
    },
    /// A subagent starts that has its briefing already.
    StartBriefed,
    /// The user sent a prompt.
    Prompt {
        text: String,
        /// Whether what Signet adds to it stays in the history for later turns.
        kept: bool,
        route: Route,
    },
    /// The context was compacted. The next briefing is built anew, and contexts are sent again.
    Compacted { summary: Option<String> },
    /// A turn ended.
    Capture(Transcript),
    /// The plugin wants the tools to register.
    ListTools,
    /// The harness asks whether this tool, by its bare name, may run unasked.
    ApproveTool(String),
}

/// What a harness says of the files that it reads by itself.
#[derive(Debug, Clone, Default)]
pub struct Reading {
    /// Those that it puts into this request, besides its global instructions.
    pub files: Vec<PathBuf>,
    /// Its own, where that decides which global instructions it reads.
    pub version: Option<String>,
}

/// The way by which text reaches the model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Route {
    /// For `signet doctor`.
    pub name: &'static str,
    /// The most UTF-16 units that arrive whole.
    pub cap: Option<usize>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Reply {
    #[default]
    Nothing,
    /// The briefing, followed by `AGENTS.md` where the harness does not read that itself.
    Briefing(String),
    /// Runtime context and recalled memories, to go beside the user's prompt.
    BesidePrompt {
        text: String,
        /// One line for the user, which the model must not see.
        notice: Option<String>,
    },
    Tools(Vec<NativeTool>),
    Approved,
    /// The entries could not be taken now, and should be handed over again with the next ones.
    Later,
}
