//! A reply as each of the two model APIs streams it.

use serde_json::{Value, json};

use super::request::Api;
use super::server::Response;

/// A reply of text alone. `input_tokens` is how full the context is said to be.
pub fn text(api: Api, id: &str, text: &str, input_tokens: u32) -> Response {
    match api {
        Api::Messages => {
            let (block, delta) =
                (json!({"type": "text", "text": ""}), json!({"type": "text_delta", "text": text}));
            message(id, block, delta, "end_turn", input_tokens)
        }
        Api::Responses => {
            let content = json!([{"type": "output_text", "text": text}]);
            response(
                id,
                json!({"type": "message", "id": id, "role": "assistant", "content": content}),
                input_tokens,
            )
        }
    }
}

/// One block, by the Messages API.
pub fn message(id: &str, block: Value, delta: Value, stop_reason: &str, input_tokens: u32) -> Response {
    let usage = json!({"input_tokens": input_tokens, "output_tokens": 1});
    let message = json!({"id": id, "type": "message", "role": "assistant", "model": "mock", "content": [], "usage": usage});
    stream(&[
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ])
}

/// One item, by the Responses API.
pub fn response(id: &str, item: Value, input_tokens: u32) -> Response {
    let usage = json!({"input_tokens": input_tokens, "output_tokens": 1, "total_tokens": input_tokens + 1});
    stream(&[
        json!({"type": "response.created", "response": {"id": id}}),
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": id, "usage": usage}}),
    ])
}

fn stream(events: &[Value]) -> Response {
    let frame =
        |event: &Value| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap_or_default());
    Response {
        status: 200,
        headers: vec![("Content-Type", "text/event-stream")],
        body: events.iter().map(frame).collect(),
    }
}
