//! The plugin's hooks, and how Codex records the user's approval of each.

use serde_json::{Map, Value, json};
use signet_harness::command_hook::{FRESH_STARTS, TIMEOUT};
use signet_harness::{Setup, files};

use crate::names::{ID, PLUGIN};

pub struct Handler {
    event: &'static str,
    /// The same event, as approvals spell it.
    snake_case: &'static str,
    matcher: Option<&'static str>,
    hook: &'static str,
}

/// Any change here costs every user a new approval. `SessionEnd` is left out because it does not
/// fire when the user quits.
pub const HANDLERS: [Handler; 6] = [
    Handler { matcher: Some(FRESH_STARTS), ..Handler::new("SessionStart", "session_start", "session-start") },
    Handler::new("SubagentStart", "subagent_start", "session-start"),
    Handler::new("UserPromptSubmit", "user_prompt_submit", "user-prompt-submit"),
    Handler::new("PostCompact", "post_compact", "compaction-complete"),
    Handler::new("Stop", "stop", "session-end"),
    Handler::new("SubagentStop", "subagent_stop", "session-end"),
];

/// The contents of `hooks.json`. One key that Codex does not know would make it drop every hook.
pub fn file(setup: &Setup) -> Value {
    let events = HANDLERS.iter().map(|handler| (handler.event.to_owned(), json!([handler.group(setup)])));
    json!({"hooks": events.collect::<Map<_, _>>()})
}

impl Handler {
    const fn new(event: &'static str, snake_case: &'static str, hook: &'static str) -> Self {
        Self { event, snake_case, matcher: None, hook }
    }

    /// This handler's table under `hooks.state`.
    pub fn approval_key(&self) -> String {
        format!("{PLUGIN}:hooks/hooks.json:{}:0:0", self.snake_case)
    }

    /// What Codex stores when the user approves this handler.
    pub fn trusted_hash(&self, setup: &Setup) -> String {
        let mut identity = self.group(setup);
        identity["event_name"] = self.snake_case.into();
        identity["hooks"][0]["async"] = false.into();
        identity.sort_all_objects();
        format!("sha256:{}", files::sha256(identity.to_string().as_bytes()))
    }

    fn group(&self, setup: &Setup) -> Value {
        // Codex gives `command` to a shell, and ignores `args`. Its hash is in `config.toml`, which may be shared.
        let (host, argv) = (setup.host, setup.argv(&["hook", self.hook, "-H", ID]));
        let command = host.system.command_line_for_any_home(&argv, &host.home);
        let mut handler = json!({"type": "command", "command": command, "timeout": TIMEOUT});
        if matches!(self.hook, "session-start" | "user-prompt-submit") {
            // By default the middle is cut out of anything over 10,000 bytes.
            handler["additionalContextLimit"] = 0.into();
        }
        match self.matcher {
            Some(matcher) => json!({"matcher": matcher, "hooks": [handler]}),
            None => json!({"hooks": [handler]}),
        }
    }
}
