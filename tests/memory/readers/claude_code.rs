//! Claude Code's rows.

use serde_json::{Value, json};

use super::History;
use crate::memory::NOTHING;
use crate::memory::off_record::{OFF, SETTINGS};

fn row(role: &str, id: &str, parent: &str, content: Value) -> Value {
    let parent = if parent.is_empty() { Value::Null } else { parent.into() };
    json!({"type": role, "uuid": id, "parentUuid": parent, "message": {"role": role, "content": content}})
}

pub(super) fn user(id: &str, parent: &str, content: impl Into<Value>) -> Value {
    row("user", id, parent, content.into())
}

pub(super) fn assistant(id: &str, parent: &str, text: &str) -> Value {
    row("assistant", id, parent, json!([{"type": "text", "text": text}]))
}

fn with(mut row: Value, name: &str, value: impl Into<Value>) -> Value {
    row[name] = value.into();
    row
}

fn call(id: &str, parent: &str, name: &str, input: Value) -> Value {
    row("assistant", id, parent, json!([{"type": "tool_use", "id": "t", "name": name, "input": input}]))
}

fn failure(id: &str, parent: &str, text: &str) -> Value {
    user(id, parent, json!([{"type": "tool_result", "tool_use_id": "t", "content": text, "is_error": true}]))
}

fn refusal(id: &str, parent: &str, reason: &str) -> Value {
    failure(
        id,
        parent,
        &format!("The user doesn't want to proceed with this tool use. So the user said:\n{reason}"),
    )
}

fn answer(id: &str, parent: &str, text: &str) -> Value {
    let result =
        user(id, parent, json!([{"type": "tool_result", "tool_use_id": "t", "content": "Answered."}]));
    with(result, "toolUseResult", json!({"questions": [], "answers": {"Which?": text}}))
}

fn queued(id: &str, mode: &str, text: &str) -> Value {
    json!({"type": "attachment", "uuid": id, "attachment": {"type": "queued_command", "commandMode": mode, "prompt": text}})
}

fn command(id: &str, parent: &str, name: &str, arguments: &str) -> Value {
    user(
        id,
        parent,
        format!("<command-name>/{name}</command-name>\n<command-args>{arguments}</command-args>"),
    )
}

#[test]
fn all_that_the_user_typed_is_kept_with_questions_and_plans() {
    let history = History::of("claude-code");
    history.capture([
        command("a", "", "model", "small"),
        command("b", "a", "fix", "the ferry timetable"),
        call(
            "c",
            "b",
            "AskUserQuestion",
            json!({"questions": [{"question": "Which?", "options": [{"label": "Dover"}]}]}),
        ),
        answer("d", "c", "Calais"),
        call("e", "d", "ExitPlanMode", json!({"plan": "Shift each sailing"})),
        refusal("f", "e", "Not on Sundays"),
        failure("g", "f", "grep: the user said: nothing"),
        queued("h", "prompt", "Use local time"),
        queued("i", "task-notification", "A task ended"),
    ]);
    let kept = [
        "user: /fix the ferry timetable",
        "assistant: Which?\n- Dover",
        "user: Calais",
        "assistant: Shift each sailing",
        "user: Not on Sundays",
        "user: Use local time",
    ];
    assert_eq!(history.turns(), kept);
    history.read_again();
    assert_eq!(history.turns(), kept);
}

#[test]
fn what_claude_code_wrote_for_the_user_is_neither_kept_nor_recalled_for() {
    let history = History::of("claude-code");
    history.sandbox.remember(&["Kafka offsets are committed manually"]);
    let about = "How are Kafka offsets committed?";
    let notices = [
        format!("<teammate-message teammate_id=\"a\">{about}</teammate-message>"),
        format!("<task-notification>{about}</task-notification>"),
        format!("<ide_selection>{about}</ide_selection>"),
        format!("Operation stopped by hook: {about}"),
        format!("Implement the following plan:\n\n{about}"),
    ];
    for notice in &notices {
        assert!(!history.prompt(notice).contains("manually"), "{notice}");
        history.capture([user(notice, notice, notice.as_str())]);
    }
    assert!(history.prompt(about).contains("manually"));
    history.capture([
        with(user("a", "z", "Search the tree"), "isSidechain", true),
        with(user("b", "a", "I am done"), "origin", json!({"kind": "peer"})),
        user("c", "b", "<system-reminder>Noise</system-reminder>\n<ide_opened_file>x</ide_opened_file> Mine"),
        user("d", "c", "Implement the following plan:\n\nSteps\n\nUser feedback on this plan: Go slowly"),
    ]);
    assert_eq!(history.turns(), ["user: Mine", "user: Go slowly"]);
}

#[test]
fn a_flaw_costs_only_its_own_character_or_item() {
    let history = History::of("claude-code");
    history.write_line(
        r#"{"type":"user","timestamp":5,"message":{"content":[7,{"type":"text","text":"Cut \ud83d here"}]}}"#,
    );
    let payload = format!(
        r#"{{"session_id":"s","transcript_path":{},"last_assistant_message":"\udc00!"}}"#,
        json!(history.file)
    );
    history.sandbox.run_with(&["hook", "session-end", "-H", "claude-code"], payload).success();
    assert_eq!(history.turns(), ["user: Cut \u{fffd} here", "assistant: \u{fffd}!"]);
}

#[test]
fn the_users_title_wins_and_is_redacted() {
    let history = History::of("claude-code");
    let made_up = json!({"type": "ai-title", "aiTitle": "Greeting"});
    history.capture([user("a", "", "Hello"), made_up.clone()]);
    assert!(history.sandbox.ok(&["session", "list"]).contains("Greeting"));

    let secret = "q7Zr2Lx9Vb4Nw8Kd";
    history.capture([json!({"type": "custom-title", "customTitle": format!("Rotate {secret}")}), made_up]);
    history.sandbox.run_with(&["secret", "put", "TOKEN"], secret).success();
    assert!(history.sandbox.ok(&["session", "show", "s"]).contains("title: Rotate "));
    assert_eq!(history.sandbox.files_holding(secret), NOTHING);
    history.read_again();
    assert_eq!(history.sandbox.files_holding(secret), NOTHING);
}

#[test]
fn nothing_typed_in_a_turn_that_is_off_the_record_is_kept_however_late_it_is_written() {
    let history = History::of("claude-code");
    history.capture([user("a", "", "Before")]);
    history.sandbox.write(SETTINGS, OFF);
    history.prompt("/fix xylograph");
    history.capture([command("b", "a", "fix", "xylograph")]);
    history.sandbox.write(SETTINGS, "");
    history.capture([
        answer("c", "b", "xylograph one"),
        refusal("d", "c", "xylograph two"),
        queued("e", "prompt", "xylograph three"),
        command("f", "e", "compact", "xylograph four"),
        assistant("g", "f", "xylograph five"),
        json!({"type": "ai-title", "aiTitle": "xylograph six"}),
    ]);
    history.prompt("/fix after");
    history.capture([command("h", "g", "fix", "after"), answer("i", "h", "Yes")]);
    history.read_again();
    assert_eq!(history.turns(), ["user: Before", "user: /fix after", "user: Yes"]);
    assert_eq!(history.sandbox.files_holding("xylograph"), NOTHING);
}

#[test]
fn parallel_calls_and_late_notices_are_no_rewind() {
    let history = History::of("claude-code");
    history.capture([
        user("a", "", "One"),
        assistant("b", "a", "Two"),
        user("c", "b", "Three"),
        refusal("d", "b", "Four"),
        user("e", "b", "<task-notification>Done</task-notification>"),
    ]);
    assert_eq!(history.turns(), ["user: One", "assistant: Two", "user: Three", "user: Four"]);
}
