//! Codex's rows, in both dialects.

use serde_json::{Value, json};

use super::History;
use crate::memory::NOTHING;
use crate::memory::off_record::{OFF, SETTINGS};

pub(super) fn legacy(kind: &str, text: &str) -> Value {
    json!({"type": "event_msg", "payload": {"type": kind, "message": text}})
}

fn item(item: Value) -> Value {
    json!({"type": "event_msg", "payload": {"type": "item_completed", "item": item}})
}

fn paginated(kind: &str, text: &str) -> Value {
    item(json!({"type": kind, "id": "i", "content": [{"type": "text", "text": text}]}))
}

fn output(output: Value) -> Value {
    json!({"type": "response_item", "payload": {"type": "function_call_output", "call_id": "c", "output": output.to_string()}})
}

fn answer(text: &str) -> Value {
    output(json!({"answers": {"q": {"answers": [format!("user_note: {text}")]}}}))
}

#[test]
fn questions_answers_and_plans_are_kept_without_the_editors_context() {
    let history = History::of("codex");
    let arguments = json!({"questions": [{"id": "q", "question": "Which port?"}]}).to_string();
    let call = json!({"type": "function_call", "name": "request_user_input", "call_id": "c", "arguments": arguments});
    history.capture([
        paginated(
            "UserMessage",
            "# Context from my IDE setup:\n\n## Open tabs:\n\n## My request for Codex:\nServe it\n",
        ),
        json!({"type": "response_item", "payload": call}),
        answer("8443"),
        output(json!({"answers": {"q": {"answers": ["from a survey"]}}, "count": 1})),
        item(json!({"type": "Plan", "id": "p", "text": "Bind the port"})),
        paginated("UserMessage", "Implement the plan."),
    ]);
    assert_eq!(
        history.turns(),
        ["user: Serve it", "assistant: Which port?", "user: 8443", "assistant: Bind the port"]
    );
}

#[test]
fn a_notice_recalls_nothing() {
    let history = History::of("codex");
    history.sandbox.remember(&["Kafka offsets are committed manually"]);
    let about = "How are Kafka offsets committed?";
    assert!(!history.prompt(&format!("<subagent_notification>{about}")).contains("manually"));
    assert!(history.prompt(about).contains("manually"));
}

#[test]
fn migrating_a_legacy_thread_doubles_nothing_and_brings_back_nothing() {
    let history = History::of("codex");
    history.capture([legacy("user_message", "Before"), legacy("agent_message", "Done")]);
    history.sandbox.write(SETTINGS, OFF);
    history.prompt("xylograph");
    history.capture([legacy("user_message", "xylograph")]);
    history.sandbox.write(SETTINGS, "");
    history.sandbox.write(".codex/session_index.jsonl", r#"{"id":"s","thread_name":"xylograph"}"#);
    history.prompt("After");
    history.capture([answer("xylograph too"), legacy("user_message", "After")]);
    fs_err::remove_file(history.sandbox.path(".codex/session_index.jsonl")).unwrap();

    fs_err::write(&history.file, "").unwrap();
    history.rows.set(0);
    history.capture([
        paginated("UserMessage", "Before"),
        paginated("AgentMessage", "Done"),
        paginated("UserMessage", "xylograph"),
        answer("xylograph too"),
        paginated("UserMessage", "After"),
    ]);
    assert_eq!(history.turns(), ["user: Before", "assistant: Done", "user: After"]);
    assert_eq!(history.sandbox.files_holding("xylograph"), NOTHING);
}

#[test]
fn a_rollback_counts_prompts_that_were_not_kept_and_happens_once() {
    let history = History::of("codex");
    history.capture([
        legacy("user_message", "One"),
        legacy("user_message", "Two"),
        answer("Three"),
        legacy("user_message", "Implement the plan."),
        legacy("agent_message", "Four"),
    ]);
    let rollback = json!({"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": 2}});
    history.capture([rollback, legacy("user_message", "Five")]);
    history.read_again();
    assert_eq!(
        history.turns(),
        ["user: One", "withdrawn: Two", "withdrawn: Three", "withdrawn: Four", "user: Five"]
    );
}

#[test]
fn a_thread_has_its_latest_name() {
    let history = History::of("codex");
    let named = |id: &str, name: &str| format!("{}\n", json!({"id": id, "thread_name": name}));
    let index = [named("s", "Old"), named("s", "Ports"), named("other", "Else")].concat();
    history.sandbox.write(".codex/session_index.jsonl", index);
    history.capture([paginated("UserMessage", "Hello")]);
    assert_eq!(history.shown()["title"], "Ports");
}
