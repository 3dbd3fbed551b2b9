//! A reply as each of the two model APIs streams it.

use serde_json::{Value, json};
use tiny_http::{Header, Response, ResponseBox};

pub enum Answer {
    Text(String),
    /// A tool's name, after its namespace and a dot if it has one, and its arguments. Arguments
    /// that are a string go to a free-form tool.
    Call(String, Value),
}

pub fn messages_api(id: &str, answer: &Answer, input_tokens: u32) -> String {
    let (block, delta, stop_reason) = match answer {
        Answer::Text(text) => {
            (json!({"type": "text", "text": ""}), json!({"type": "text_delta", "text": text}), "end_turn")
        }
        Answer::Call(name, args) => (
            json!({"type": "tool_use", "id": format!("call{id}"), "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": args.to_string()}),
            "tool_use",
        ),
    };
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

pub fn responses_api(id: &str, answer: &Answer, input_tokens: u32) -> String {
    let item = match answer {
        Answer::Text(text) => {
            let content = json!([{"type": "output_text", "text": text}]);
            json!({"type": "message", "id": id, "role": "assistant", "content": content})
        }
        Answer::Call(name, Value::String(input)) => {
            json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": input})
        }
        Answer::Call(name, args) => {
            let (namespace, name) =
                name.split_once('.').map_or((None, &**name), |(space, name)| (Some(space), name));
            let arguments = args.to_string();
            json!({"type": "function_call", "call_id": id, "namespace": namespace, "name": name, "arguments": arguments})
        }
    };
    let usage = json!({"input_tokens": input_tokens, "output_tokens": 1, "total_tokens": input_tokens + 1});
    stream(&[
        json!({"type": "response.created", "response": {"id": id}}),
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": id, "usage": usage}}),
    ])
}

/// A refusal that both APIs' clients take as final, and so do not retry.
pub fn usage_limit() -> ResponseBox {
    let error = json!({"type": "usage_limit_reached", "message": "You have reached your usage limit."});
    let mut response = Response::from_string(json!({"type": "error", "error": error}).to_string());
    for header in ["Content-Type: application/json", "x-should-retry: false"] {
        response.add_header(header.parse::<Header>().unwrap());
    }
    response.with_status_code(429).boxed()
}

fn stream(events: &[Value]) -> String {
    events
        .iter()
        .map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap()))
        .collect()
}
