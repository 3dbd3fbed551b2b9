//! From each harness's payloads to what its hook prints.

use serde_json::{Value, json};

use super::home_with;
use crate::support::{Sandbox, harnesses};

const SOUL: &str = "Speak like a lighthouse keeper.";
const PRIVATE: &str = "The door code is under the geranium.";

fn with_identity() -> Sandbox {
    home_with(&[(".agents/SOUL.md", SOUL), (".agents/USER.md", PRIVATE)])
}

fn hook(sandbox: &Sandbox, event: &str, harness: &str, payload: Value) -> String {
    sandbox.run_with(&["hook", event, "-H", harness], payload.to_string()).success()
}

#[test]
fn any_payload_at_all_is_briefed() {
    let sandbox = with_identity();
    for harness in harnesses() {
        for stdin in
            ["", "not JSON", "[]", "null", r#"{"session_id": 7, "cwd": []}"#, r#"{"sessionId": "a"}"#]
        {
            let output = sandbox.run_with(&["hook", "session-start", "-H", harness], stdin).success();
            assert!(output.contains(SOUL), "{harness} on {stdin}: {output}");
        }
    }
}

#[test]
fn a_guest_stays_one_whatever_else_is_wrong_with_the_payload() {
    let sandbox = with_identity();
    for payload in
        [json!({"role": "guest", "said": 7, "cwd": 7}), json!({"role": "visitor"}), json!({"role": 1})]
    {
        let briefing = hook(&sandbox, "session-start", "openclaw", payload);
        assert!(briefing.contains(SOUL) && !briefing.contains(PRIVATE));
    }
}

#[test]
fn claude_codes_command_hook_yields_only_to_its_own_sessions_module() {
    let sandbox = with_identity();
    let start = |session: &str| {
        let mut command = sandbox.command(&["hook", "session-start", "-H", "claude-code"]);
        command.env("SIGNET_MODULE_SESSION", "outer");
        sandbox.finish(command, json!({"session_id": session}).to_string()).success()
    };
    assert_eq!(start("outer"), "");
    assert!(start("nested").contains(SOUL));
}

#[test]
fn claude_code_is_told_to_allow_only_our_harmless_tools() {
    let sandbox = Sandbox::new();
    let ask = |tool: &str| hook(&sandbox, "tool-approval", "claude-code", json!({"tool_name": tool}));
    assert!(ask("mcp__plugin_signet_signet__memory_store").contains(r#""permissionDecision":"allow""#));
    for tool in [
        "mcp__plugin_signet_signet__secret_exec",
        "mcp__plugin_signet_signet__x",
        "mcp__x__memory_store",
        "Bash",
    ] {
        assert_eq!(ask(tool), "", "{tool}");
    }
}

#[test]
fn a_codex_subagent_is_briefed_unless_it_inherits_a_history() {
    let sandbox = with_identity();
    let start = |meta: Value| {
        let transcript =
            sandbox.write("child.jsonl", json!({"type": "session_meta", "payload": meta}).to_string());
        let payload = json!({"hook_event_name": "SubagentStart", "session_id": "p", "agent_id": "c", "transcript_path": transcript});
        hook(&sandbox, "session-start", "codex", payload)
    };
    assert_eq!(start(json!({"parent_thread_id": "p", "forked_from_id": "p"})), "");
    let output = start(json!({"parent_thread_id": "p"}));
    assert!(
        output.contains(r#""hookEventName":"SubagentStart""#)
            && output.contains(PRIVATE)
            && !output.contains(SOUL)
    );
}

#[test]
fn agents_md_is_not_sent_where_claude_code_imports_it() {
    const RULE: &str = "Run the tests first.";
    for (own_file, is_sent) in [("See @~/.agents/AGENTS.md", false), ("```\n@~/.agents/AGENTS.md\n```", true)]
    {
        let sandbox = home_with(&[(".agents/AGENTS.md", RULE), (".claude/CLAUDE.md", own_file)]);
        assert_eq!(hook(&sandbox, "session-start", "claude-code", json!({})).contains(RULE), is_sent);
    }
}

#[test]
fn a_context_is_repeated_only_where_the_harness_drops_it() {
    let sandbox =
        home_with(&[(".agents/agent.yaml", "prompt: {contexts: [{name: sky, order: 0, text: Drizzle}]}")]);
    for harness in harnesses() {
        let prompt = |text: &str| {
            hook(&sandbox, "user-prompt-submit", harness, json!({"session_id": "a", "prompt": text}))
                .contains("Drizzle")
        };
        assert_eq!([prompt("hi"), prompt("again")], [true, harness == "openclaw"], "{harness}");
    }
}

#[test]
fn a_summary_is_captured_only_from_a_session_without_guests() {
    let sandbox = Sandbox::new();
    hook(&sandbox, "session-start", "openclaw", json!({"session_id": "shared", "role": "guest"}));
    for (session, is_kept) in [("private", true), ("shared", false)] {
        let said = json!([{"by": "user", "text": session, "at": 1}, {"by": "compaction", "text": session.repeat(2), "at": 2}]);
        hook(&sandbox, "session-end", "openclaw", json!({"session_id": session, "said": said}));
        assert_eq!(sandbox.ok(&["session", "show", session]).contains(&session.repeat(2)), is_kept);
    }
}
