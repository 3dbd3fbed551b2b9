//! Each command, and the dashboard's calls.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::corpus::Corpus;
use super::measure::{self, Cases, Sample};
use super::user::User;

pub fn reading(cases: &Cases, user: &User) -> Result<()> {
    let mut corpus = Corpus::new(3);
    cases.time("recall, keywords only", |_| user.run(&["recall", &corpus.words(6)], ""))?;
    cases.time("recall, keywords only, 12 words", |_| user.run(&["recall", &corpus.words(12)], ""))?;
    cases.time("recall --all-projects", |_| user.run(&["recall", &corpus.words(6), "--all-projects"], ""))?;
    let id = user.some_memory()?;
    cases.time("memory get", |_| user.run(&["memory", "get", &id], ""))?;
    for line in [
        "",
        "prompt",
        "prompt --explain",
        "config",
        "doctor",
        "install all --yes --offline",
        "uninstall --dry-run",
        "memory list",
        "memory export",
        "heartbeat run",
        "completions bash",
    ] {
        let args: Vec<_> = line.split_whitespace().collect();
        cases.time(if line.is_empty() { "no command" } else { line }, |_| user.run(&args, ""))?;
    }
    dashboard(cases, user)
}

/// After the hooks, whose sessions these read.
pub fn writing(cases: &Cases, user: &User) -> Result<()> {
    let mut corpus = Corpus::new(4);
    cases.time("session list", |_| user.run(&["session", "list"], ""))?;
    cases.time("project list", |_| user.run(&["project", "list"], ""))?;
    cases.time("run --print", |_| user.run(&["run", "codex", "Go on", "--print"], ""))?;
    cases.time("remember", |_| user.run(&["remember", &corpus.note()], ""))?;
    cases.time("remember --global", |_| user.run(&["remember", "--global", &corpus.note()], ""))?;
    let id = user.some_memory()?;
    cases.time("memory edit", |_| user.run(&["memory", "edit", &id, "--content", &corpus.note()], ""))?;
    cases.time("memory forget, restore", |run| {
        user.run(&["memory", ["forget", "restore"][run % 2], &id], "")
    })?;
    user.run(&["memory", "restore", &id], "")?;
    user.run(&["agent", "add", "reviewer", "--appendix", &corpus.note()], "")?;
    cases.time("agent list", |_| user.run(&["agent", "list"], ""))?;
    cases.time("dispatch --print", |_| {
        user.run(&["dispatch", "--agent", "reviewer", "--skill", "skill-0", "--print"], "")
    })?;
    user.run(&["secret", "put", "TOKEN"], "Zq7v93kXw1LpT4nB")?;
    cases
        .time("secret put", |run| user.run(&["secret", "put", "OTHER"], &format!("Zq7v93kXw1LpT4nB{run}")))?;
    cases
        .time("secret exec", |_| user.run(&["secret", "exec", "--secret", "TOKEN", "--", "/usr/bin/env"], ""))
}

fn dashboard(cases: &Cases, user: &User) -> Result<()> {
    let mut server =
        user.command(&["dashboard", "--no-open"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut address = String::new();
    BufReader::new(server.stdout.take().context("no stdout")?).read_line(&mut address)?;
    let (host, token) =
        address.trim().trim_start_matches("http://").split_once("/?").context("no address")?;
    let get = |call: &str| {
        let (started, mut response) = (Instant::now(), String::new());
        let mut stream = TcpStream::connect(host)?;
        stream.write_all(format!("GET /api/{call}&{token} HTTP/1.0\r\nHost: {host}\r\n\r\n").as_bytes())?;
        stream.read_to_string(&mut response)?;
        ensure!(response.starts_with("HTTP/1.0 200"), "{response}");
        Ok(Sample {
            time: started.elapsed(),
            peak_bytes: measure::memory_of(&server, "VmHWM:"),
            printed: response.len(),
        })
    };
    let mut corpus = Corpus::new(5);
    let timed = cases
        .time("dashboard: briefing", |_| get("prompt?role=lead"))
        .and_then(|()| {
            cases.time("dashboard: memories", |run| get(&format!("memories?offset={}", run % 2 * 50)))
        })
        .and_then(|()| {
            cases.time("dashboard: search", |_| {
                get(&format!("memories?query={}", corpus.words(4).replace(' ', "+")))
            })
        });
    server.kill()?;
    server.wait()?;
    timed
}
