//! The everyday commands.

use anyhow::Result;

use super::corpus::Corpus;
use super::measure::Cases;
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
        "install all --dry-run",
        "uninstall --dry-run",
        "memory list",
        "memory export",
        "heartbeat list",
        "heartbeat run",
        "completions bash",
    ] {
        let args: Vec<_> = line.split_whitespace().collect();
        cases.time(if line.is_empty() { "no command" } else { line }, |_| user.run(&args, ""))?;
    }
    Ok(())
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
    cases.time("secret list", |_| user.run(&["secret", "list"], ""))?;
    cases
        .time("secret put", |run| user.run(&["secret", "put", "OTHER"], &format!("Zq7v93kXw1LpT4nB{run}")))?;
    cases
        .time("secret exec", |_| user.run(&["secret", "exec", "--secret", "TOKEN", "--", "/usr/bin/env"], ""))
}
