//! Each MCP tool, from the request to its answer.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::corpus::Corpus;
use super::measure::{self, Cases, Sample};
use super::user::User;

pub struct Server {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Server {
    pub fn start(user: &User) -> Result<Self> {
        Self::start_as(user.command(&["mcp"]))
    }

    fn start_as(mut command: Command) -> Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(child.stdout.take().context("no stdout")?);
        let mut server = Self { child, answers };
        let client = json!({"name": "bench", "version": "1"});
        server.ask(
            "initialize",
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}),
        )?;
        server.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
        Ok(server)
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Sample> {
        self.ask("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// Without the mapped files, which all processes share.
    pub fn private_bytes(&self) -> u64 {
        measure::memory_of(&self.child, "RssAnon:")
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<Sample> {
        let (started, mut answer) = (Instant::now(), String::new());
        self.send(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))?;
        self.answers.read_line(&mut answer)?;
        let time = started.elapsed();
        ensure!(answer.contains("\"result\"") && !answer.contains("\"isError\":true"), "{params}: {answer}");
        Ok(Sample { time, peak_bytes: measure::memory_of(&self.child, "VmHWM:"), printed: answer.len() })
    }

    fn send(&mut self, message: &Value) -> Result<()> {
        Ok(self.child.stdin.as_mut().context("no stdin")?.write_all(format!("{message}\n").as_bytes())?)
    }
}

impl Drop for Server {
    /// Waiting closes its stdin, which ends it.
    fn drop(&mut self) {
        let _ = self.child.wait();
    }
}

pub fn time(cases: &Cases, user: &User) -> Result<()> {
    cases.time("tool server: start and list", |_| {
        let started = Instant::now();
        let mut server = Server::start(user)?;
        server.ask("tools/list", json!({})).map(|listed| Sample { time: started.elapsed(), ..listed })
    })?;
    let (mut server, mut corpus) = (Server::start(user)?, Corpus::new(6));
    let graph = json!([{"name": "worker", "depends_on": ["queue"]}]);
    server.call("memory_store", json!({"content": "The worker uses the queue", "entities": graph}))?;
    user.run(
        &["hook", "compaction-complete", "-H", "opencode", "-s", &corpus.note()],
        r#"{"session_id": "a session"}"#,
    )?;
    let id = user.some_memory()?;
    let listed = user.json(&["memory", "list", "--json", "--limit", "1000"])?;
    let mut unpinned = listed
        .as_array()
        .into_iter()
        .flatten()
        .filter(|it| it["pinned"] == false)
        .map(|it| &it["id"])
        .cycle();

    let mut time = |tool: &str, arguments: &mut dyn FnMut() -> Value| {
        cases.time(&format!("tool {tool}"), |_| server.call(tool, arguments()))
    };
    time("memory_search", &mut || json!({"query": corpus.words(6)}))?;
    time("memory_get", &mut || json!({"id": id}))?;
    time("memory_list", &mut || json!({}))?;
    time("session_expand", &mut || json!({"id": "a session"}))?;
    time("entity_expand", &mut || json!({"entity_name": "worker"}))?;
    time("entity_sessions", &mut || json!({"entity_name": "worker"}))?;
    time("memory_store", &mut || json!({"content": corpus.note()}))?;
    time("memory_modify", &mut || json!({"id": id, "content": corpus.note(), "reason": "bench"}))?;
    time("memory_forget", &mut || json!({"id": unpinned.next(), "reason": "bench"}))?;
    time("secret_list", &mut || json!({}))?;
    time("secret_exec", &mut || json!({"command": "echo $TOKEN", "secrets": {"TOKEN": "TOKEN"}}))?;
    dispatch(cases, user)
}

/// What Signet adds to a dispatch. `echo` stands in for the harness.
fn dispatch(cases: &Cases, user: &User) -> Result<()> {
    fs_err::create_dir_all(user.path("bin"))?;
    fs_err::copy("/bin/echo", user.path("bin/claude"))?;
    user.run(&["agent", "add", "echo", "--harness", "claude-code"], "")?;
    let mut command = user.command(&["mcp"]);
    command.env("PATH", user.path("bin"));
    let mut server = Server::start_as(command)?;
    cases.time("tool agent_dispatch", |_| {
        server.call("agent_dispatch", json!({"agent": "echo", "task": "Look."}))
    })
}
