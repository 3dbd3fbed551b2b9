//! When rows get their vectors, and how those are searched.

use serde_json::json;

use super::{Toy, two_memories};
use crate::memory::transcript::Claude;
use crate::memory::{NOTHING, eventually};
use crate::support::Sandbox;

#[test]
fn a_stored_or_edited_memory_has_its_vector_at_once_and_an_imported_one_waits() {
    let sandbox = Sandbox::new();
    Toy::sensible().write(&sandbox, "toy");
    sandbox.choose_model("~/toy");
    sandbox.remember(&["some tea"]);
    let id = sandbox.remember(&["my automobile"]);
    assert_eq!(sandbox.recalled(&["car"]), ["my automobile"]);

    sandbox.ok(&["memory", "edit", &id, "--content", "her automobile"]);
    assert_eq!(sandbox.recalled(&["car"]), ["her automobile"]);
    sandbox.ok(&["memory", "forget", &id]);
    sandbox.ok(&["memory", "restore", &id]);
    sandbox.import(["an old automobile"]);
    assert_eq!(sandbox.recalled(&["car"]), ["her automobile"]);

    // With the lock taken, no server can be the one that embeds.
    let lock = fs_err::File::create(sandbox.path(".agents/.signet/embedding.lock")).unwrap();
    lock.file().lock().unwrap();
    let mut tools = sandbox.tools();
    tools.json("memory_store", json!({"content": "his automobile"}));
    tools.json("memory_modify", json!({"id": id, "content": "our automobile", "reason": "shared"}));
    let mut found = sandbox.recalled(&["car"]);
    found.sort();
    assert_eq!(found, ["his automobile", "our automobile"]);
}

#[test]
fn a_server_fills_in_vectors_unasked() {
    let sandbox = two_memories();
    Toy::sensible().write(&sandbox, "toy");
    sandbox.choose_model("~/toy");
    let mut tools = sandbox.tools();
    eventually(|| tools.call("memory_search", json!({"query": "car"})).contains("my automobile"));
}

#[test]
fn the_backlog_starts_with_the_newest_of_the_project_in_use_and_goes_on_after_a_failure() {
    let sandbox = Sandbox::new();
    sandbox.use_model("toy", &Toy::sensible());
    let (here, elsewhere) = (sandbox.repository("here"), sandbox.repository("elsewhere"));
    // Neither the order of the rows nor their age alone gives the right answer.
    let mut rows = String::new();
    for (project, year) in [(&here, 2025), (&here, 2020), (&elsewhere, 2026)] {
        for number in 0..64 {
            let (content, time) = (format!("{year} note {number}"), format!("{year}-01-01T00:00:00Z"));
            rows += &format!("{}\n", json!({"content": content, "project": project, "created_at": time}));
        }
    }
    sandbox.run_with(&["memory", "import", "-"], rows).success();

    let sql = "SELECT group_concat(DISTINCT substr(content, 1, 4) ORDER BY substr(content, 1, 4)) FROM unembedded JOIN memories USING (doc)";
    let waiting = || sandbox.store().query_row(sql, [], |row| row.get::<_, Option<String>>(0)).unwrap();
    for (left, years) in [(128, Some("2020,2026")), (64, Some("2026")), (0, None)] {
        let fault = format!(
            "DROP TRIGGER IF EXISTS fault;
             CREATE TRIGGER fault BEFORE DELETE ON unembedded WHEN (SELECT count(*) FROM unembedded) = {left}
             BEGIN SELECT raise(ABORT, 'interrupted'); END"
        );
        sandbox.store().execute_batch(&fault).unwrap();
        let mut reindex = sandbox.command(&["memory", "reindex"]);
        reindex.current_dir(&here);
        sandbox.finish(reindex, "");
        assert_eq!(waiting().as_deref(), years);
    }
}

#[test]
fn pooling_is_read_from_the_models_files() {
    for (pooling, best) in [
        (
            r#"{"pooling_mode_mean_tokens": true, "pooling_mode_cls_token": false}"#,
            "tea automobile automobile",
        ),
        (r#"{"pooling_mode_mean_tokens": false, "pooling_mode_cls_token": true}"#, "automobile tea tea"),
        (r#"{"pooling_mode": "cls"}"#, "automobile tea tea"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.import(["tea automobile automobile", "automobile tea tea"]);
        sandbox.use_model("toy", &Toy::sensible().with("1_Pooling/config.json", pooling));
        assert_eq!(sandbox.recalled(&["car"])[0], best, "{pooling}");
    }
}

#[test]
fn a_large_store_is_searched_by_its_sketches_and_also_without_them() {
    let sandbox = Sandbox::new();
    // Each project's rows lie in a block of their own, and the oldest blocks are the first to be passed over.
    let contents = ["my automobile", "tea for zebras"].map(String::from).into_iter();
    let contents = contents.chain((0..200).map(|number| format!("drink {number}")));
    let row =
        |(number, content)| format!("{}\n", json!({"content": content, "project": format!("~/{number}")}));
    sandbox.run_with(&["memory", "import", "-"], contents.enumerate().map(row).collect::<String>()).success();
    assert_eq!(sandbox.recalled(&["car", "--all-projects"]), NOTHING);
    sandbox.use_model("toy", &Toy::sensible());
    let check = || {
        assert_eq!(sandbox.recalled(&["car zebras", "--all-projects"]), ["my automobile", "tea for zebras"])
    };
    assert_eq!(sandbox.count("sketches"), 202);
    check();

    sandbox.store().execute_batch("DELETE FROM sketches WHERE rowid % 5 != 0").unwrap();
    check();
    sandbox.ok(&["memory", "reindex"]);
    assert_eq!(sandbox.count("sketches"), 202);
    check();
}

#[test]
fn a_repair_keeps_the_vectors() {
    let sandbox = two_memories();
    sandbox.use_model("toy", &Toy::sensible());
    let store = sandbox.store();
    let sql =
        "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = 'sketches'";
    let start = store.query_row(sql, [], |row| row.get::<_, u32>(0)).unwrap() as usize;
    store.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    drop(store);
    let mut bytes = fs_err::read(sandbox.path(".agents/.signet/signet.db")).unwrap();
    bytes[start..start + 100].fill(0xff);
    sandbox.write(".agents/.signet/signet.db", bytes);

    sandbox.ok(&["store", "repair", "--yes"]);
    assert_eq!(sandbox.recalled(&["car"]), ["my automobile"]);
    assert_eq!([sandbox.count("unembedded"), sandbox.count("sketches")], [0, 1]);
}

#[test]
fn work_is_never_embedded_or_waited_for() {
    let sandbox = Sandbox::new();
    let claude = Claude::new(&sandbox, "s");
    let work_on_a_car = || {
        claude.failing_turn("the automobile");
        claude.run("wash automobile", Ok(""));
        claude.run("start automobile", Err(""));
        claude.edit("automobile.rs");
        claude.reply("some tea");
    };
    let assert_only_speech_has_vectors = || {
        sandbox.ok(&["memory", "reindex"]);
        let hits = sandbox.recalled(&["car"]);
        assert!(hits.contains(&"the automobile".into()));
        assert!(hits.iter().all(|hit| ["the automobile", "some tea"].contains(&hit.as_str())), "{hits:?}");
    };
    work_on_a_car();
    Toy::sensible().write(&sandbox, "toy");
    sandbox.choose_model("~/toy");
    assert!(sandbox.doctor_on_model().contains("missing for 2 of"), "{}", sandbox.doctor_on_model());
    assert_only_speech_has_vectors();

    work_on_a_car();
    assert_eq!(sandbox.count("unembedded"), 2);
    assert_only_speech_has_vectors();

    sandbox.ok(&["store", "repair", "--yes"]);
    assert_eq!([sandbox.count("unembedded"), sandbox.count("work_turns")], [0, 1]);
}
