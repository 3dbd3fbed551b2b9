//! Search with the real model. The stored vectors are random, since embedding them would take an hour.

use anyhow::Result;
use serde_json::json;

use super::corpus::Corpus;
use super::measure::Cases;
use super::tools::Server;
use super::user::User;
use crate::shell;

const DIMENSIONS: u16 = 384;
const NAMES: [&str; 2] = ["with the model: cold recall", "with the model: warm memory_search"];

pub fn time(cases: &Cases, user: &User) -> Result<()> {
    if !NAMES.iter().any(|name| cases.wants(name)) {
        return Ok(());
    }
    // An install is what downloads the model, and it needs this machine's proxy and certificates.
    let is_for_network = |name: &str| {
        ["HF_", "SSL_"].iter().any(|it| name.starts_with(it)) || name.to_lowercase().ends_with("_proxy")
    };
    let mut install = user.command(&["install", "all", "--yes"]);
    install
        .envs(std::env::vars().filter(|(name, _)| is_for_network(name)))
        .stderr(std::process::Stdio::null());
    shell::run(&mut install)?;
    anyhow::ensure!(user.path(".agents/.signet/models").exists(), "the model could not be downloaded");
    fill_vectors(user)?;

    let mut corpus = Corpus::new(7);
    cases.time(NAMES[0], |_| user.run(&["recall", &corpus.words(6)], ""))?;
    let mut server = Server::start(user)?;
    cases.time(NAMES[1], |_| {
        server.call("memory_search", json!({"query": corpus.words(6), "all_projects": true}))
    })
}

/// In the layout that `core/src/recall/vectors.rs` describes.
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
            "INSERT INTO vectors (corpus, block, records) VALUES (?, ?, ?)",
            (corpus, block, records),
        )?;
    }
    store.execute_batch(
        "DELETE FROM unembedded; INSERT INTO vector_model (name) VALUES ('intfloat/e5-small-v2')",
    )?;
    Ok(store.commit()?)
}
