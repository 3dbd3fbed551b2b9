//! Memories, sessions, the graph, secrets and the tools over them.

mod model;
mod prompts;
mod secrets;
mod sessions;
mod storing;
mod tools;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Mcp, Sandbox, tree};

impl Sandbox {
    fn tools(&self) -> Mcp {
        Mcp::start(self.command(&["mcp"]))
    }

    /// The new memory's id.
    fn remember(&self, args: &[&str]) -> String {
        self.json(&[&["remember", "--json"], args].concat())["id"].as_str().unwrap().into()
    }

    fn import<'a>(&self, contents: impl IntoIterator<Item = &'a str>) {
        let rows: String =
            contents.into_iter().map(|content| format!("{}\n", json!({"content": content}))).collect();
        self.run_with(&["memory", "import", "-"], rows).success();
    }

    /// The content of each hit.
    fn recalled(&self, args: &[&str]) -> Vec<String> {
        column(&self.json(&[&["recall", "--json"], args].concat()), "content")
    }

    /// Hands over a conversation in which the user and the assistant take turns.
    fn converse(&self, session: &str, texts: &[&str]) {
        let said = texts.iter().zip(0..).map(|(text, n)| {
            json!({"by": if n % 2 == 0 { "user" } else { "assistant" }, "text": text, "at": 1_798_880_000_000_i64 + n})
        });
        self.hook("session-end", json!({"session_id": session, "said": said.collect::<Value>()}));
    }

    /// The files in the home whose bytes hold `text`, which is plain ASCII.
    fn files_holding(&self, text: &str) -> Vec<String> {
        tree(&self.home, &[])
            .into_iter()
            .filter(|(_, bytes)| bytes.contains(text))
            .map(|(path, _)| path)
            .collect()
    }
}

fn column(rows: &Value, name: &str) -> Vec<String> {
    rows.as_array().unwrap().iter().map(|row| row[name].as_str().unwrap().into()).collect()
}

#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

const NOTHING: [&str; 0] = [];
