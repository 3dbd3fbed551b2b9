//! How a user can stop Signet in each harness with nothing that a look at the files would find.

use super::Harness::{self, ClaudeCode, Codex, OhMyPi, OpenClaw, OpenCode};
use super::User;

impl Harness {
    pub fn break_unseen(self, user: &User) {
        match self {
            ClaudeCode => user.wrap("claude", "--bare"),
            Codex => user.wrap("codex", "--disable plugins"),
            OhMyPi => user.wrap("omp", "--no-extensions"),
            OpenCode => user.wrap("opencode", "--pure"),
            OpenClaw => user.edit(".openclaw/openclaw.json", "{", r#"{tools: {deny: ["signet_*"]},"#),
        }
    }
}
