//! A Codex session that began before install gets its briefing beside a prompt.

use serde_json::{Value, json};

use super::home_with;
use crate::support::Sandbox;

const SOUL: &str = "Speak like a lighthouse keeper.";

fn message(role: &str, text: &str) -> Value {
    let content = json!([{"type": "input_text", "text": text}]);
    json!({"type": "response_item", "payload": {"type": "message", "role": role, "content": content}})
}

/// The payload of a prompt in a session with this history.
fn prompt_after(sandbox: &Sandbox, rows: &[Value]) -> Value {
    let lines: Vec<_> = rows.iter().map(Value::to_string).collect();
    let rollout = sandbox.write("rollout.jsonl", lines.join("\n"));
    json!({"session_id": "old", "prompt": "Go on.", "transcript_path": rollout})
}

fn is_briefed(sandbox: &Sandbox, event: &str, payload: &Value) -> bool {
    sandbox.run_with(&["hook", event, "-H", "codex"], payload.to_string()).success().contains(SOUL)
}

#[test]
fn only_a_history_with_a_reply_and_no_briefing_is_briefed() {
    let reply = || message("assistant", "Done.");
    let fork = json!({"type": "session_meta", "payload": {"forked_from_id": "other"}});
    for (rows, expected) in [
        (vec![message("user", "Hello."), reply()], true),
        (vec![json!("a row of no known shape"), reply()], true),
        (vec![message("user", "What does [signet active] mean?"), reply()], true),
        (vec![message("developer", "<signet-recall>\nTabs.\n</signet-recall>"), reply()], true),
        (vec![], false),
        (vec![message("user", "Hello.")], false),
        (vec![message("developer", "[signet active]"), reply()], false),
        (vec![reply(), message("developer", "<signet-soul>\nCalm.\n</signet-soul>")], false),
        (vec![fork, reply()], false),
    ] {
        let sandbox = home_with(&[(".agents/SOUL.md", SOUL)]);
        let payload = prompt_after(&sandbox, &rows);
        assert_eq!(is_briefed(&sandbox, "user-prompt-submit", &payload), expected, "{rows:?}");
    }
}

#[test]
fn a_briefing_that_has_yet_to_reach_the_history_is_not_repeated() {
    for first_event in ["user-prompt-submit", "session-start"] {
        let sandbox = home_with(&[(".agents/SOUL.md", SOUL)]);
        let payload = prompt_after(&sandbox, &[message("assistant", "Done.")]);
        assert!(is_briefed(&sandbox, first_event, &payload));
        assert!(!is_briefed(&sandbox, "user-prompt-submit", &payload));
    }
}

#[test]
fn a_subagent_and_a_session_with_no_file_are_left_alone() {
    let sandbox = home_with(&[(".agents/SOUL.md", SOUL)]);
    for (key, value) in [("agent_id", "child"), ("transcript_path", "gone.jsonl")] {
        let mut payload = prompt_after(&sandbox, &[message("assistant", "Done.")]);
        payload[key] = value.into();
        let output = sandbox.run_with(&["hook", "user-prompt-submit", "-H", "codex"], payload.to_string());
        assert_eq!(output.success(), "", "{key}");
    }
}
