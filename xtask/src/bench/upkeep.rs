//! The commands that read past sessions or look after the store, with sessions in it.

use anyhow::Result;
use serde_json::json;

use super::corpus::Corpus;
use super::measure::{Cases, print_once};
use super::tools::Server;
use super::user::User;

/// A session of the first project, by its key.
pub const SESSION: &str = "session-0";

pub fn time(cases: &Cases, user: &User) -> Result<()> {
    reading(cases, user)?;
    changing(cases, user)?;
    recovering(user)
}

fn reading(cases: &Cases, user: &User) -> Result<()> {
    let mut corpus = Corpus::new(8);
    cases.time("recall, with sessions", |_| user.run(&["recall", &corpus.words(6)], ""))?;
    for line in [
        "status",
        "recall --file src/test.rs",
        "session list --all-projects",
        &format!("session show {SESSION}"),
        &format!("session resume {SESSION} --print"),
        "session import --dry-run",
        "continue codex --print",
        "project list",
        "memory review",
    ] {
        cases.time(line, |_| user.run(&Vec::from_iter(line.split(' ')), ""))?;
    }
    let mut server = Server::start(user)?;
    cases.time("tool memory_search, by file", |_| {
        server.call("memory_search", json!({"file": "src/test.rs"}))
    })?;
    cases.time("tool session_expand, with transcript", |_| {
        server.call("session_expand", json!({"id": SESSION, "include_transcript": true}))
    })
}

fn changing(cases: &Cases, user: &User) -> Result<()> {
    let mut corpus = Corpus::new(9);
    let with_spares = |words: &[&str], count| {
        let ids = user.spare_memories(&user.project(0), count)?;
        user.run(&Vec::from_iter(words.iter().copied().chain(ids.iter().map(String::as_str))), "")
    };
    cases.time("remember --supersedes", |_| with_spares(&["remember", &corpus.note(), "--supersedes"], 1))?;
    cases.time("memory review --keep", |_| with_spares(&["memory", "review", "--keep"], 2))?;
    cases.time("forget, 50 ids", |_| with_spares(&["forget"], 50))?;
    cases.time("forget --purge", |_| with_spares(&["forget", "--purge"], 1))?;
    cases.time("forget --purge, 50 ids", |_| with_spares(&["forget", "--purge"], 50))?;
    cases.time("session forget", |_| user.run(&["session", "forget", &user.spare_session()?], ""))?;
    cases.time("project merge, 50 memories", |_| {
        user.run(&["project", "merge", &user.spare_project(50)?, ".", "--yes"], "")
    })?;
    cases.time("project forget, 50 memories", |_| {
        user.run(&["project", "forget", &user.spare_project(50)?, "--yes"], "")
    })
}

fn recovering(user: &User) -> Result<()> {
    print_once("store repair, of a sound store", &user.run(&["store", "repair", "--yes"], "")?);
    print_once("store backup", &user.run(&["store", "backup", "../backup.db"], "")?);
    print_once("store restore", &user.run(&["store", "restore", "../backup.db", "--yes"], "")?);
    Ok(())
}
