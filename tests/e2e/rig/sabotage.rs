//! How a user can stop Signet in each harness with nothing that a look at the files would find.

use super::Harness::{self, ClaudeCode, Codex, OhMyPi, OpenClaw, OpenCode, Pi};
use super::User;

impl Harness {
    pub fn break_unseen(self, user: &User) {
        match self {
            ClaudeCode => user.wrap("claude", "claude --bare"),
            Codex => user.wrap("codex", "codex --disable plugins"),
            OhMyPi => user.wrap("omp", "omp --no-extensions"),
            Pi => user.wrap("pi", "pi --no-extensions"),
            OpenCode if self.is_opencode_2() => {
                user.wrap("opencode", "env OPENCODE_CONFIG_DIR=\"$HOME/x\" opencode")
            }
            OpenCode => user.wrap("opencode", "opencode --pure"),
            OpenClaw => user.edit(".openclaw/openclaw.json", "{", r#"{tools: {deny: ["signet_*"]},"#),
        }
    }
}
