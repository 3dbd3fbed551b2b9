//! OpenCode's messages, as its plugin hands them over.

use serde_json::{Value, json};

use super::{AT, History};

fn text(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

/// The session's message with this number, which is whole.
fn message(number: i64, role: &str, parts: &[Value]) -> Value {
    let time = json!({"created": AT + number, "completed": AT + number});
    json!({"info": {"role": role, "time": time}, "parts": parts})
}

#[test]
fn questions_answers_and_reasons_for_refusing_are_kept() {
    let history = History::of("opencode");
    let tool = |name: &str, state: Value| json!({"type": "tool", "tool": name, "state": state});
    let asked = |question: &str| json!({"questions": [{"question": question, "options": [{"label": "80"}]}]});
    let refusal =
        "The user rejected permission to use this specific tool call with the following feedback: not there";
    let parts = [
        tool("question", json!({"input": asked("Never shown?"), "error": "Invalid arguments"})),
        tool("question", json!({"input": asked("Which port?"), "metadata": {"answers": [["8443"]]}})),
        tool("webfetch", json!({"error": refusal})),
        tool("webfetch", json!({"error": "Not found"})),
    ];
    history.hand_over([message(0, "user", &[text("Serve it")]), message(1, "assistant", &parts)]);
    assert_eq!(
        history.turns(),
        ["user: Serve it", "assistant: Which port?\n- 80", "user: 8443", "user: not there"]
    );
}

#[test]
fn what_opencode_added_and_a_summary_are_no_speech() {
    let history = History::of("opencode");
    let added = |flag: &str| json!({"type": "text", "text": "Noise", flag: true});
    let mut asked = message(0, "user", &[added("synthetic"), text("Serve it"), added("ignored")]);
    asked["info"]["summary"] = json!({"diffs": []});
    let mut summary = message(2, "assistant", &[text("It is served.")]);
    summary["info"]["summary"] = true.into();
    history.hand_over([
        asked,
        message(1, "assistant", &[json!({"type": "reasoning", "text": "Noise"}), text("Done")]),
        summary,
        message(3, "user", &[added("synthetic")]),
    ]);
    assert_eq!(history.turns(), ["user: Serve it", "assistant: Done", "compaction: It is served."]);
}

#[test]
fn a_reply_is_kept_only_once_it_is_whole() {
    let history = History::of("opencode");
    let asked = message(0, "user", &[text("Serve it")]);
    let mut begun = message(1, "assistant", &[text("It is")]);
    begun["info"]["time"]["completed"] = Value::Null;
    history.hand_over([asked.clone(), begun]);
    history.hand_over([asked, message(1, "assistant", &[text("It is served.")])]);
    assert_eq!(history.turns(), ["user: Serve it", "assistant: It is served."]);
}

#[test]
fn opencode_2_has_the_same_in_other_shapes() {
    let history = History::of("opencode");
    let message = |number: i64, kind: &str, mut fields: Value| {
        fields["type"] = kind.into();
        fields["time"] = json!({"created": AT + number, "completed": AT + number});
        fields
    };
    let tool = |name: &str, state: Value| json!({"type": "tool", "id": name, "name": name, "state": state});
    let rejected = |message: &str| json!({"status": "error", "error": {"type": "permission.rejected", "message": message}});
    let asked = json!({"questions": [{"question": "Which port?", "options": [{"label": "80"}]}]});
    let content = [
        json!({"type": "reasoning", "text": "Noise"}),
        text("Let me see."),
        tool("question", json!({"input": asked, "metadata": {"answers": [["8443"]]}})),
        tool("webfetch", rejected("not there")),
        tool("read", rejected("Permission denied: read")),
        tool("shell", json!({"input": {"command": "make serve"}, "metadata": {"exit": 0}})),
    ];
    history.hand_over([
        message(0, "synthetic", json!({"text": "Noise"})),
        message(1, "user", json!({"text": "Serve it", "metadata": {"signet": "Noise"}})),
        message(2, "assistant", json!({"content": content})),
        message(3, "compaction", json!({"status": "running", "summary": "It is"})),
        message(4, "compaction", json!({"status": "completed", "summary": "It is served."})),
    ]);
    insta::assert_snapshot!(history.turns().join("\n"), @"
    user: Serve it
    assistant: Let me see.
    assistant: Which port?
    - 80
    user: 8443
    user: not there
    command: make serve
    compaction: It is served.
    ");
}
