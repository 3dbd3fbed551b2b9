//! oh-my-pi's rows.

use serde_json::{Value, json};

use super::History;

fn row(id: &str, parent: &str, message: Value) -> Value {
    json!({"type": "message", "id": id, "parentId": parent, "message": message})
}

pub(super) fn message(id: &str, parent: &str, role: &str, text: &str) -> Value {
    row(id, parent, json!({"role": role, "content": [{"type": "text", "text": text}]}))
}

#[test]
fn questions_answers_skill_commands_and_the_title_are_kept() {
    let history = History::of("oh-my-pi");
    let call =
        json!({"type": "toolCall", "name": "ask", "arguments": {"questions": [{"question": "Which port?"}]}});
    let result = |details: Value| json!({"role": "toolResult", "toolCallId": "t", "toolName": "ask", "details": details});
    history.capture([
        json!({"type": "title", "title": "Ports", "source": "auto"}),
        json!({"type": "custom_message", "id": "a", "customType": "skill-prompt", "content": "Noise", "details": {"name": "serve", "args": "the docs"}}),
        row("b", "a", json!({"role": "assistant", "content": [call]})),
        row("c", "b", result(json!({"results": [{"selectedOptions": ["80"], "note": "for now"}]}))),
        row("d", "c", result(json!({"selectedOptions": ["443"], "timedOut": true}))),
        row("e", "d", json!({"role": "user", "content": "From a peer", "attribution": "agent"})),
    ]);
    assert_eq!(
        history.turns(),
        ["user: /skill:serve the docs", "assistant: Which port?", "user: 80\nfor now"]
    );
    assert_eq!(history.shown()["title"], "Ports");
}

#[test]
fn a_branch_that_starts_with_a_summary_withdraws_the_one_that_was_left() {
    let history = History::of("oh-my-pi");
    history.capture([
        message("a", "root", "user", "One"),
        message("b", "a", "assistant", "Two"),
        message("c", "b", "user", "Three"),
    ]);
    history.capture([
        json!({"type": "branch_summary", "id": "d", "parentId": "b", "summary": "Tried three"}),
        message("e", "d", "user", "Four"),
    ]);
    assert_eq!(history.turns(), ["user: One", "assistant: Two", "withdrawn: Three", "user: Four"]);
}
