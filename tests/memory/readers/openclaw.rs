//! OpenClaw's events, as its plugin hands them over.

use serde_json::{Value, json};

use super::{AT, History};

fn hand_over(messages: impl IntoIterator<Item = Value>) -> History {
    let history = History::of("openclaw");
    history.hand_over(messages.into_iter().zip(AT..).map(|(mut message, at)| {
        message["timestamp"] = at.into();
        json!({"type": "message", "message": message})
    }));
    history
}

fn owner(text: &str) -> Value {
    json!({"role": "user", "content": text, "__openclaw": {"senderIsOwner": true}})
}

fn reply(text: &str) -> Value {
    json!({"role": "assistant", "content": [{"type": "thinking", "thinking": "Noise"}, {"type": "text", "text": text}]})
}

#[test]
fn only_speech_and_summaries_are_kept() {
    let history = hand_over([
        owner("Serve it"),
        json!({"role": "custom", "content": "Noise"}),
        json!({"role": "toolResult", "toolCallId": "t", "content": [{"type": "text", "text": "Noise"}]}),
        json!({"role": "assistant", "content": "Overloaded", "stopReason": "error"}),
        reply("Done"),
        json!({"role": "compactionSummary", "summary": "It is served."}),
    ]);
    assert_eq!(history.turns(), ["user: Serve it", "assistant: Done", "compaction: It is served."]);
}

#[test]
fn openclaws_own_jobs_are_left_out_with_their_replies() {
    let mut marked = owner("Anything new?");
    marked["provenance"] = json!({"kind": "internal_system"});
    let history = hand_over([
        marked,
        reply("Noise"),
        owner("Read HEARTBEAT.md if it exists."),
        reply("More noise"),
        owner("Serve it"),
        reply("Done"),
    ]);
    assert_eq!(history.turns(), ["user: Serve it", "assistant: Done"]);
}

#[test]
fn a_prompt_is_known_again_under_another_time() {
    let asked = |key: &str| {
        let mut message = owner("Again");
        message["idempotencyKey"] = key.into();
        message
    };
    let history = hand_over([asked("a"), asked("a"), asked("b")]);
    assert_eq!(history.turns(), ["user: Again", "user: Again"]);
}
