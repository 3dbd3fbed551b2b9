//! How a user drives each harness, written apart from the connectors that are under test.

use std::env;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::{Request, Step};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Harness {
    ClaudeCode,
    Codex,
    OpenCode,
    OpenClaw,
    OhMyPi,
    Pi,
}

use Harness::{ClaudeCode, Codex, OhMyPi, OpenClaw, OpenCode, Pi};

/// `cargo xtask e2e` runs OpenCode's scenarios once with each of its two versions on `PATH`.
static HAS_OPENCODE_2: LazyLock<bool> = LazyLock::new(|| {
    let (home, path) = (tempfile::tempdir().unwrap(), env::var("SIGNET_E2E_PATH").unwrap());
    let mut command = Command::new("opencode");
    command.arg("--version").env_clear().env("HOME", home.path()).env("PATH", path);
    String::from_utf8_lossy(&command.output().unwrap().stdout).contains("v2.")
});

impl Harness {
    pub const ALL: [Self; 6] = [ClaudeCode, Codex, OpenCode, OpenClaw, OhMyPi, Pi];

    pub fn id(self) -> &'static str {
        match self {
            ClaudeCode => "claude-code",
            Codex => "codex",
            OpenCode => "opencode",
            OpenClaw => "openclaw",
            OhMyPi => "oh-my-pi",
            Pi => "pi",
        }
    }

    pub fn is_opencode_2(self) -> bool {
        self == OpenCode && *HAS_OPENCODE_2
    }

    /// Another harness, such that each is the next of one.
    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    /// The command line of one turn, up to its prompt. `session` matters where the user names them.
    pub fn turn(self, session: &str, resume: bool) -> Vec<&str> {
        let (command, resuming): (&[&str], &[&str]) = match self {
            ClaudeCode => (&["claude", "--print"], &["--continue"]),
            Codex => (&["codex", "exec", "--skip-git-repo-check"], &["resume", "--last"]),
            // Its background service would outlive the test.
            OpenCode if self.is_opencode_2() => (&["opencode", "run", "--standalone"], &["--continue"]),
            OpenCode => (&["opencode", "run"], &["--continue"]),
            OpenClaw => return vec!["openclaw", "agent", "--local", "--session-key", session, "--message"],
            OhMyPi => (&["omp", "--print"], &["--continue"]),
            Pi => (&["pi", "--print"], &["--continue"]),
        };
        [command, if resume { resuming } else { &[] }].concat()
    }

    /// The command that opens its interface in a terminal.
    pub fn interface(self) -> &'static [&'static str] {
        match self {
            ClaudeCode => &["claude"],
            // Its shared daemon would outlive the test.
            Codex => &["codex", "--no-daemon"],
            OpenCode if self.is_opencode_2() => &["opencode", "--standalone"],
            OpenCode => &["opencode"],
            // It needs a gateway, since with `--local` it runs no plugin's hooks.
            OpenClaw => &["openclaw", "tui"],
            OhMyPi => &["omp"],
            Pi => &["pi"],
        }
    }

    /// What that interface shows once it takes a prompt.
    pub fn sign_of_readiness(self) -> &'static str {
        match self {
            ClaudeCode => "shift+tab to cycle",
            Codex => "default · ~/code/app",
            OpenCode if self.is_opencode_2() => "Sonnet 4.5",
            OpenCode => "Ask anything",
            OpenClaw => "connected | idle",
            OhMyPi => "Sonnet 4.5",
            Pi => "[Extensions]",
        }
    }

    /// The command that lists plugins, and how it shows ours.
    pub fn plugin_listing(self) -> (&'static [&'static str], &'static str) {
        match self {
            ClaudeCode => (&["claude", "plugin", "list", "--json"], "\"signet@"),
            Codex => (&["codex", "plugin", "list", "--json"], "\"signet@"),
            // It asks the background service, which loads plugins with its first session.
            OpenCode if self.is_opencode_2() => (
                &["sh", "-c", "echo list | opencode run && opencode plugin list && opencode service stop"],
                "signet",
            ),
            OpenCode => (&["opencode", "debug", "info"], "plugins/signet.js"),
            OpenClaw => (&["openclaw", "plugins", "list", "--json"], "\"id\": \"signet\""),
            OhMyPi => (&["omp", "plugin", "list", "--json"], "\"name\": \"signet\""),
            Pi => (&["pi", "list"], "signet-briefing"),
        }
    }

    /// Where a user keeps global instructions of their own.
    pub fn instruction_file(self) -> &'static str {
        match self {
            ClaudeCode => ".claude/CLAUDE.md",
            Codex => ".codex/AGENTS.md",
            OpenCode => ".config/opencode/AGENTS.md",
            OpenClaw => ".openclaw/workspace/AGENTS.md",
            OhMyPi => ".omp/agent/AGENTS.md",
            Pi => ".pi/agent/AGENTS.md",
        }
    }

    /// The folder that Signet takes for this harness's project.
    pub fn project(self) -> &'static str {
        if self == OpenClaw { ".openclaw/workspace" } else { "code/app" }
    }

    /// One of Signet's tools, as the model sees it.
    pub fn tool_name(self, tool: &str) -> String {
        match self {
            ClaudeCode => format!("mcp__plugin_signet_signet__{tool}"),
            Codex => format!("mcp__signet__{tool}"),
            OpenCode | OpenClaw | OhMyPi | Pi => format!("signet_{tool}"),
        }
    }

    pub fn call(self, tool: &str, args: Value) -> Step {
        let name = self.tool_name(tool);
        match self {
            // Codex's own models call tools from a script.
            Codex => Step::call("exec", format!("text(await tools.{name}({args}))").into()),
            _ => Step::call(&name, args),
        }
    }

    pub fn delegate(self, task: &str) -> Step {
        match self {
            ClaudeCode => Step::call(
                "Agent",
                json!({"description": "help", "prompt": task, "subagent_type": "general-purpose"}),
            ),
            Codex => Step::call("collaboration.spawn_agent", json!({"task_name": "help", "message": task})),
            OpenCode if self.is_opencode_2() => {
                Step::call("subagent", json!({"description": "help", "prompt": task, "agent": "general"}))
            }
            OpenCode => {
                Step::call("task", json!({"description": "help", "prompt": task, "subagent_type": "general"}))
            }
            OpenClaw => Step::call("tool_call", json!({"id": "sessions_spawn", "args": {"task": task}})),
            OhMyPi => {
                Step::call("task", json!({"context": "None.", "tasks": [{"name": "Help", "task": task}]}))
            }
            Pi => panic!("pi has no subagents"),
        }
    }

    /// Whether `request` is from the subagent that was given `task`.
    pub fn is_subagent(self, request: &Request, task: &str) -> bool {
        match self {
            Codex => request.has("NEW_TASK\nTask name: /root/help"),
            _ => request.has(task) && !request.has("tool_result"),
        }
    }

    /// Configuration files that point the harness at the mock model and keep it off the network.
    pub fn settings(self, model: &str) -> Vec<(&'static str, String)> {
        let file = |path, text: &str| (path, text.replace("MODEL_URL", model));
        match self {
            ClaudeCode => Vec::new(),
            Codex => vec![file(".codex/config.toml", include_str!("settings/codex.toml"))],
            OpenCode => vec![
                file(".config/opencode/opencode.jsonc", include_str!("settings/opencode.jsonc")),
                // Without these two, a start with any plugin waits a minute for npm.
                file(".config/opencode/node_modules/.keep", ""),
                file(
                    ".config/opencode/package-lock.json",
                    r#"{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}"#,
                ),
            ],
            OpenClaw => vec![file(".openclaw/openclaw.json", include_str!("settings/openclaw.json5"))],
            OhMyPi => vec![file(".omp/agent/config.yml", include_str!("settings/oh-my-pi.yml"))],
            Pi => vec![
                file(".pi/agent/settings.json", include_str!("settings/pi.json")),
                file(".pi/agent/models.json", include_str!("settings/pi-models.json")),
            ],
        }
    }
}
