//! Each call of the dashboard's server, and then its page in Chromium.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::corpus::Corpus;
use super::measure::{self, Cases, Sample, print_once};
use super::upkeep::SESSION;
use super::user::User;
use crate::{browser, shell};

pub fn time_calls(cases: &Cases, user: &User) -> Result<()> {
    let server = Server::start(user)?;
    reading(cases, &server, user)?;
    editing(cases, &server)?;
    changing(cases, &server, user)
}

pub fn time_page(user: &User) -> Result<()> {
    let mut node = browser::node(&user.signet, &["tests/browser/timing.mjs"])?;
    shell::run(node.env("SIGNET_TEST_HOME", user.home.path()).env("SIGNET_TEST_PROJECT", user.project(0)))
}

fn reading(cases: &Cases, server: &Server, user: &User) -> Result<()> {
    let mut corpus = Corpus::new(5);
    let id = user.some_memory()?;
    for call in [
        "overview",
        "prompt",
        "source?source=SOUL.md",
        "agents",
        &format!("memory?id={id}"),
        "memories/labels",
        &format!("session?id={SESSION}"),
        &format!("session/turns?id={SESSION}&after=0"),
        "projects",
        "import",
        "sync",
        "doctor",
    ] {
        cases
            .time(&format!("dashboard: {}", call.split('?').next().unwrap_or(call)), |_| server.get(call))?;
    }
    let listed = user.json(&["memory", "list", "--all-projects", "--limit", "950", "--json"])?;
    let shown: Vec<_> = listed.as_array().into_iter().flatten().map(|memory| &memory["id"]).collect();
    let time = |call: &str, case: &str, body: &mut dyn FnMut() -> Value| {
        cases.time(&format!("dashboard: {call}{case}"), |_| server.post(call, body()))
    };
    time("memories/list", "", &mut || json!({}))?;
    time("memories/list", ", page 20", &mut || json!({"shown": shown}))?;
    time("memories/list", ", pinned", &mut || json!({"pinned": true}))?;
    time("memories/list", ", forgotten", &mut || json!({"forgotten": true}))?;
    time("memories/list", ", search", &mut || json!({"query": corpus.words(4)}))?;
    time("sessions/list", "", &mut || json!({}))?;
    time("sessions/list", ", search", &mut || json!({"query": corpus.words(4)}))?;
    time("pairs/list", "", &mut || json!({}))
}

fn editing(cases: &Cases, server: &Server) -> Result<()> {
    let mut corpus = Corpus::new(10);
    cases.time("dashboard: preview", |_| {
        server.post("preview", json!({"draft": {"source": "system", "text": corpus.note()}}))
    })?;
    cases.time("dashboard: source, saving", |_| {
        let version = &server.json("source?source=SOUL.md")?["version"];
        server.post("source", json!({"source": "SOUL.md", "text": corpus.note(), "version": version}))
    })?;
    cases.time("dashboard: agents/preview", |_| {
        server.post("agents/preview", json!({"appendix": "", "skill": "skill-0"}))
    })?;
    cases.time("dashboard: agents/save, remove", |run| {
        server.post(["agents/save", "agents/remove"][run % 2], json!({"name": "spare", "fields": {}}))
    })
}

fn changing(cases: &Cases, server: &Server, user: &User) -> Result<()> {
    let mut corpus = Corpus::new(11);
    let spares = |count| user.spare_memories(&user.project(0), count);
    let time = |call: &str, case: &str, body: &mut dyn FnMut() -> Result<Value>| {
        cases.time(&format!("dashboard: {call}{case}"), |_| server.post(call, body()?))
    };
    time("memories/add", "", &mut || Ok(json!({"content": corpus.note()})))?;
    time("memories/edit", "", &mut || {
        Ok(json!({"id": spares(1)?[0], "version": 1, "fields": {"content": corpus.note()}}))
    })?;
    time("memories/mark", "", &mut || Ok(json!({"ids": spares(1)?, "mark": "forgotten"})))?;
    time("memories/mark", ", 50 ids", &mut || Ok(json!({"ids": spares(50)?, "mark": "forgotten"})))?;
    time("memories/purge", "", &mut || Ok(json!({"ids": spares(1)?})))?;
    time("pairs/keep", "", &mut || Ok(json!({"ids": spares(2)?})))?;
    time("sessions/erase", "", &mut || Ok(json!({"id": user.spare_session()?})))?;
    time("projects/merge", "", &mut || {
        Ok(json!({"from": user.spare_project(50)?, "into": user.project(0)}))
    })?;
    print_once("dashboard: import, nothing new", &server.post("import", json!({}))?);

    let folder = tempfile::tempdir()?;
    user.run(&["sync", &folder.path().to_string_lossy()], "")?;
    time("sync", ", nothing new", &mut || Ok(json!({})))?;
    user.run(&["sync", "--stop"], "").map(drop)
}

struct Server {
    child: Child,
    host: String,
    token: String,
}

impl Server {
    fn start(user: &User) -> Result<Self> {
        let mut command = user.command(&["dashboard", "--no-open"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let mut address = String::new();
        BufReader::new(child.stdout.take().context("no stdout")?).read_line(&mut address)?;
        let (host, token) =
            address.trim().trim_start_matches("http://").split_once("/?token=").context("no address")?;
        Ok(Self { child, host: host.into(), token: token.into() })
    }

    fn get(&self, call: &str) -> Result<Sample> {
        Ok(self.send("GET", call, "")?.0)
    }

    fn post(&self, call: &str, body: Value) -> Result<Sample> {
        Ok(self.send("POST", call, &body.to_string())?.0)
    }

    fn json(&self, call: &str) -> Result<Value> {
        Ok(serde_json::from_str(&self.send("GET", call, "")?.1)?)
    }

    fn send(&self, method: &str, call: &str, body: &str) -> Result<(Sample, String)> {
        let Self { child, host, token } = self;
        let headers =
            format!("Host: {host}\r\nAuthorization: Bearer {token}\r\nContent-Length: {}", body.len());
        let (started, mut response) = (Instant::now(), String::new());
        let mut stream = TcpStream::connect(host)?;
        stream.write_all(format!("{method} /api/{call} HTTP/1.0\r\n{headers}\r\n\r\n{body}").as_bytes())?;
        stream.read_to_string(&mut response)?;
        let time = started.elapsed();
        ensure!(response.starts_with("HTTP/1.0 200"), "{call}: {response}");
        let (_, answer) = response.split_once("\r\n\r\n").context("no body")?;
        Ok((
            Sample { time, peak_bytes: measure::memory_of(child, "VmHWM:"), printed: answer.len() },
            answer.into(),
        ))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
