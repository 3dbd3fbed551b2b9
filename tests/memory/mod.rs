//! Memories, sessions, the graph, secrets and the tools over them.

mod catch_up;
mod clock;
mod erasure;
mod hand_off;
mod history;
mod last_copies;
mod model;
mod off_record;
mod off_record_later;
mod pins;
mod pointers;
mod projects;
mod prompts;
mod queue;
mod readers;
mod recovery;
mod scope;
mod search;
mod secrets;
mod sequences;
mod sessions;
mod staying_true;
mod storing;
mod sync;
mod tools;
mod transcript;
mod work;

use serde_json::{Value, json};

use crate::support::{Mcp, Sandbox, eventually, tree};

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

    /// What is kept of a session, which is nothing if it is not there.
    fn turns(&self, session: &str) -> Vec<String> {
        let shown = self.run(&["session", "show", session, "--all-projects", "--json"]);
        if shown.stderr.contains("there is no session") {
            return Vec::new();
        }
        column(&serde_json::from_str::<Value>(&shown.success()).unwrap()["turns"], "text")
    }

    /// The content of each live memory, in any project.
    fn live_memories(&self) -> Vec<String> {
        let rows = self.ok(&["memory", "export"]);
        let rows = rows.lines().map(|row| serde_json::from_str::<Value>(row).unwrap());
        let mut contents = column(&rows.filter(|row| row["forgotten_at"].is_null()).collect(), "content");
        contents.sort();
        contents
    }

    /// A connection of another program's to the store.
    fn store(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path(STORE)).unwrap()
    }

    /// Runs a tool server until it has taken the day's snapshot.
    fn take_snapshot(&self) {
        let _server = self.tools();
        eventually(|| self.path(SNAPSHOT).exists());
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

const NOTHING: [&str; 0] = [];
const STORE: &str = ".agents/.signet/signet.db";
const SNAPSHOT: &str = ".agents/.signet/snapshot.jsonl";
