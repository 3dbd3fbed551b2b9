//! A home that the TypeScript Signet set up.

use serde_json::json;

use crate::rig::{Harness, INSTRUCTIONS, User};

const IDENTITY: [(&str, &str); 3] = [
    ("SOUL", "Speak like a lighthouse keeper."),
    ("IDENTITY", "Your name is Wren."),
    ("USER", "Works on a payments service."),
];
const BLOCK: &str = "<!-- SIGNET:START -->\nSignet Agent System\n===\n<!-- SIGNET:END -->\n";
const COPY_HEADER: &str = "# Auto-generated from ~/.agents/AGENTS.md\n# Source: ~/.agents/AGENTS.md\n\
    # Generated: 2026-03-01T00:00:00.000Z\n# DO NOT EDIT - changes will be overwritten\n\
    # Edit ~/.agents/AGENTS.md instead\n\n";

pub fn nothing_is_doubled_after_moving_over(harness: Harness) {
    let user = User::new();
    leave_old_signet(&user);
    if harness == Harness::Codex {
        approve_codex_hooks(&user);
    }
    user.install();

    let request = &user.start(harness, "hello", [])[0];
    request.assert_count("[signet active]", 1);
    request.assert_count(INSTRUCTIONS, 1);
    request.assert_count("Signet Agent System", 0);
    for (_, text) in IDENTITY {
        request.assert_count(text, 1);
    }
    if [Harness::ClaudeCode, Harness::Codex].contains(&harness) {
        assert_eq!(user.read("stopped"), "mine\n");
    }
}

fn leave_old_signet(user: &User) {
    user.write(".agents/AGENTS.md", format!("{BLOCK}{INSTRUCTIONS}\n"));
    let mut copy = format!("{COPY_HEADER}{BLOCK}{INSTRUCTIONS}\n");
    for (name, text) in IDENTITY {
        user.write(&format!(".agents/{name}.md"), text);
        copy += &format!("\n## {name}\n\n{text}\n");
    }
    user.write(".claude/CLAUDE.md", &copy);
    user.write(".config/opencode/AGENTS.md", &copy);

    // Our executable understands these command lines, so one that stayed would brief a second time.
    for (harness, file) in [("claude-code", ".claude/settings.json"), ("codex", ".codex/hooks.json")] {
        let group = |command: &str| json!({"hooks": [{"type": "command", "command": command}]});
        let old = |event: &str| group(&format!("signet hook {event} -H {harness} --project \"$(pwd)\""));
        let stop = [old("session-end"), group("echo mine >> \"$HOME/stopped\"")];
        user.write(
            file,
            json!({"hooks": {"SessionStart": [old("session-start")], "Stop": stop}}).to_string(),
        );
    }

    let extension = "// SIGNET_MANAGED_PI_EXTENSION\nexport default (pi) => \
        pi.on('before_agent_start', (event) => ({systemPrompt: `${event.systemPrompt}\\n[signet active]`}));";
    user.write(".pi/agent/extensions/signet-pi.js", extension);

    let old_entries = r#"plugins: {slots: {memory: "signet-memory-openclaw"}, entries: {"signet-memory-openclaw": {enabled: true}}},
  hooks: {internal: {entries: {"signet-memory": {enabled: true}}}},
  update:"#;
    user.edit(".openclaw/openclaw.json", "update:", old_entries);
    user.edit(".openclaw/openclaw.json", "skipBootstrap", "memorySearch: {enabled: false}, skipBootstrap");
    user.share_workspace_with_openclaw();
}

/// Approves the user's own Stop hook in the second place, as Codex records it.
fn approve_codex_hooks(user: &User) {
    let handler = json!({"async": false, "command": "echo mine >> \"$HOME/stopped\"", "timeout": 600, "type": "command"});
    let hash = signet_harness::files::sha256(
        json!({"event_name": "stop", "hooks": [handler]}).to_string().as_bytes(),
    );
    let key = format!("{}:stop:1:0", user.path(".codex/hooks.json").display());
    let approval = format!("\n[hooks.state.\"{key}\"]\ntrusted_hash = \"sha256:{hash}\"\n");
    user.write(".codex/config.toml", user.read(".codex/config.toml") + &approval);
}
