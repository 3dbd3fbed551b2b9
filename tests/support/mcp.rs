//! A client of `signet mcp`, speaking JSON-RPC by hand.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub struct Mcp {
    pub server: Child,
    answers: BufReader<ChildStdout>,
    sent: u32,
}

impl Mcp {
    pub fn start(mut command: Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut mcp = Self { answers: BufReader::new(server.stdout.take().unwrap()), server, sent: 0 };
        let client = json!({"name": "test", "version": "1"});
        mcp.request(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
        );
        mcp
    }

    pub fn send(&mut self, method: &str, params: Value) {
        self.sent += 1;
        let message = json!({"jsonrpc": "2.0", "id": self.sent, "method": method, "params": params});
        self.server.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.exchange(method, params)["result"].take()
    }

    fn exchange(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        serde_json::from_str(&answer).unwrap()
    }

    /// A tool's text, after `error: ` if the call failed.
    pub fn call(&mut self, name: &str, arguments: Value) -> String {
        let answer = self.exchange("tools/call", json!({"name": name, "arguments": arguments}));
        let (result, error) = (&answer["result"], &answer["error"]);
        if let Some(message) = error["message"].as_str() {
            return format!("protocol error {}: {message}", error["code"]);
        }
        format!(
            "{}{}",
            if result["isError"] == true { "error: " } else { "" },
            result["content"][0]["text"].as_str().unwrap()
        )
    }

    #[track_caller]
    pub fn json(&mut self, name: &str, arguments: Value) -> Value {
        let text = self.call(name, arguments);
        serde_json::from_str(&text).expect(&text)
    }
}

impl Drop for Mcp {
    fn drop(&mut self) {
        // Waiting closes stdin, which alone must end the server.
        self.server.wait().unwrap();
    }
}
