//! Searching and embedding with the real model. The searched vectors are random, since real ones would take an hour.

use std::process::Stdio;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use wait4::Wait4;

use super::corpus::Corpus;
use super::measure::{self, Cases};
use super::tools::Server;
use super::user::User;
use crate::shell;

const DIMENSIONS: u16 = 384;
const TURNS_IN_A_SESSION: usize = 60;
const TURNS_TO_EMBED: usize = 600;
const PROMPT_HOOK: [&str; 4] = ["hook", "user-prompt-submit", "-H", "claude-code"];
const NAMES: [&str; 7] = [
    "with the model: recall, 12 words",
    "with the model: recall, 200 words",
    "with the model: memory_search",
    "with the model: remember",
    "with the model: embedding",
    "with the model: prompt hook, 12 words",
    "with the model: prompt hook, 200 words",
];

pub fn time(cases: &Cases, user: &User, memories: usize) -> Result<()> {
    if !NAMES.iter().any(|name| cases.wants(name)) {
        return Ok(());
    }
    // An install is what downloads the model, and it needs this machine's proxy and certificates.
    let is_for_network = |name: &str| {
        ["HF_", "SSL_"].iter().any(|it| name.starts_with(it)) || name.to_lowercase().ends_with("_proxy")
    };
    let mut install = user.command(&["install", "all", "--yes"]);
    install.envs(std::env::vars().filter(|(name, _)| is_for_network(name))).stderr(Stdio::null());
    shell::run(&mut install)?;
    // The first memory that the model embeds puts all other rows in its queue.
    user.some_memory()?;
    capture(user, "searched", 3 * memories, 20)?;
    fill_vectors(user)?;
    user.run(&["memory", "reindex"], "")?;

    let mut corpus = Corpus::new(7);
    for (name, words) in [(NAMES[5], 12), (NAMES[6], 200)] {
        cases.time(name, |_| user.run(&PROMPT_HOOK, &prompt_that_recalls(user, &mut corpus, words)?))?;
    }
    let mut hook_bytes = 0;
    for words in [12, 200].repeat(10) {
        let payload = prompt_that_recalls(user, &mut corpus, words)?;
        hook_bytes = hook_bytes.max(measure::private_peak(user.command(&PROMPT_HOOK), &payload)?);
    }
    cases.time(NAMES[0], |_| user.run(&["recall", &corpus.words(12)], ""))?;
    cases.time(NAMES[1], |_| user.run(&["recall", &corpus.words(200)], ""))?;
    let mut server = Server::start(user)?;
    cases.time(NAMES[2], |_| {
        server.call("memory_search", json!({"query": corpus.words(6), "all_projects": true}))
    })?;
    let private_megabytes = server.private_bytes() as f64 / 1e6;
    drop(server);
    cases.time(NAMES[3], |_| user.run(&["remember", &corpus.note()], ""))?;
    if cases.wants(NAMES[5]) {
        println!("\nThe prompt hook has up to {:.1} MB of private memory.", hook_bytes as f64 / 1e6);
    }
    if cases.wants(NAMES[2]) {
        println!("\nThe server that searched has {private_megabytes:.1} MB of private memory.");
    }
    if cases.wants(NAMES[4]) {
        println!("\nOne core embeds {:.0} turns of 128 tokens a second.", embedding_rate(user)?);
    }
    Ok(())
}

/// A hook's payload. No random vector is near a prompt, so its text is remembered first: recalling takes longer.
fn prompt_that_recalls(user: &User, corpus: &mut Corpus, words: usize) -> Result<String> {
    let (session, prompt) = (format!("prompt-{}", corpus.below(usize::MAX)), corpus.words(words));
    user.run(&["remember", &prompt], "")?;
    Ok(json!({"session_id": session, "cwd": user.project(0), "prompt": prompt}).to_string())
}

fn capture(user: &User, name: &str, turns: usize, words: usize) -> Result<()> {
    let mut corpus = Corpus::new(9);
    let now = std::time::UNIX_EPOCH.elapsed()?.as_millis() as usize;
    for session in 0..turns / TURNS_IN_A_SESSION {
        let turn = |at| json!({"by": if at % 2 == 0 { "user" } else { "assistant" }, "text": corpus.words(words), "at": now + at});
        let said: Value = (0..TURNS_IN_A_SESSION).map(turn).collect();
        let payload =
            json!({"session_id": format!("{name}-{session}"), "cwd": user.project(0), "said": said});
        user.run(&["hook", "session-end", "-H", "opencode"], &payload.to_string())?;
    }
    Ok(())
}

/// Turns for each second of processor time that a tool server's helper takes.
fn embedding_rate(user: &User) -> Result<f64> {
    capture(user, "embedded", TURNS_TO_EMBED, 150)?;
    let mut helper = user.command(&["memory", "reindex", "--background"]).stdin(Stdio::piped()).spawn()?;
    // It ends when this closes.
    let _stdin = helper.stdin.take();
    let ended = helper.wait4()?;
    ensure!(ended.status.success(), "embedding failed");
    Ok(TURNS_TO_EMBED as f64 / (ended.rusage.utime + ended.rusage.stime).as_secs_f64())
}

/// In the layout that `core/store/src/index/vectors.rs` describes.
fn fill_vectors(user: &User) -> Result<()> {
    let mut store = rusqlite::Connection::open(user.path(".agents/.signet/signet.db"))?;
    let store = store.transaction()?;
    let mut random = fastrand::Rng::with_seed(8);
    let sql = "SELECT corpus, doc / 64, group_concat(doc % 64 ORDER BY doc) FROM unembedded GROUP BY 1, 2";
    for row in store.prepare(sql)?.query_map([], |row| <(String, i64, String)>::try_from(row))? {
        let (corpus, block, places) = row?;
        let mut records = Vec::new();
        for place in places.split(',') {
            records
                .extend([&[place.parse()?][..], &DIMENSIONS.to_le_bytes(), &7e-4_f32.to_le_bytes()].concat());
            records.extend((0..DIMENSIONS).map(|_| random.u8(..)));
        }
        store.execute(
            "INSERT OR REPLACE INTO vectors (corpus, block, records) VALUES (?, ?, ?)",
            (corpus, block, records),
        )?;
    }
    let queued = store.execute("DELETE FROM unembedded", [])?;
    ensure!(queued > 0, "the model could not be downloaded");
    store.execute_batch("DELETE FROM sketches; UPDATE models SET has_caught_up = TRUE")?;
    Ok(store.commit()?)
}
