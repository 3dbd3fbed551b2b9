//! The answers that only a script gives.

use serde_json::{Value, json};
use signet_core::recording_model::{Api, Response, wire};

pub enum Answer {
    Text(String),
    /// A tool's name, after its namespace and a dot if it has one, and its arguments. Arguments
    /// that are a string go to a free-form tool.
    Call(String, Value),
}

pub fn reply(api: Api, id: &str, answer: &Answer, input_tokens: u32) -> Response {
    match (answer, api) {
        (Answer::Text(text), _) => wire::text(api, id, text, input_tokens),
        (Answer::Call(name, args), Api::Messages) => {
            let block = json!({"type": "tool_use", "id": format!("call{id}"), "name": name, "input": {}});
            let delta = json!({"type": "input_json_delta", "partial_json": args.to_string()});
            wire::message(id, block, delta, "tool_use", input_tokens)
        }
        (Answer::Call(name, Value::String(input)), Api::Responses) => {
            let item = json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": input});
            wire::response(id, item, input_tokens)
        }
        (Answer::Call(name, args), Api::Responses) => {
            let (namespace, name) =
                name.split_once('.').map_or((None, &**name), |(space, name)| (Some(space), name));
            let arguments = args.to_string();
            let item = json!({"type": "function_call", "call_id": id, "namespace": namespace, "name": name, "arguments": arguments});
            wire::response(id, item, input_tokens)
        }
    }
}

/// A refusal that both APIs' clients take as final, and so do not retry.
pub fn usage_limit() -> Response {
    let error = json!({"type": "usage_limit_reached", "message": "You have reached your usage limit."});
    Response {
        status: 429,
        headers: vec![("Content-Type", "application/json"), ("x-should-retry", "false")],
        body: json!({"type": "error", "error": error}).to_string(),
    }
}
