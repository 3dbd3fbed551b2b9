//! Backup, restore and repair.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::{NOTHING, SNAPSHOT, STORE};
use crate::support::Sandbox;

const PAGE: usize = 4096;
pub(super) const REPAIR: [&str; 3] = ["store", "repair", "--yes"];

/// So many memories in two projects, and as many turns in ten sessions, all in the store's main file.
fn filled(count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.repository("code/other");
    let text = |kind: &str, n: usize| {
        format!(
            "{kind} {n} says that {}",
            "the service retries and logs it. ".repeat(if n == 7 { 400 } else { 2 + n % 5 })
        )
    };
    let row = |n| json!({"content": text("Memory", n), "project": if n % 2 == 0 { "~/code/app" } else { "~/code/other" }});
    sandbox
        .run_with(&["memory", "import", "-"], (0..count).map(|n| format!("{}\n", row(n))).collect::<String>())
        .success();
    let turns: Vec<_> = (0..count).map(|n| text("Turn", n)).collect();
    for (session, turns) in turns.chunks(count / 10).enumerate() {
        sandbox.converse(&format!("s{session}"), &turns.iter().map(String::as_str).collect::<Vec<_>>());
    }
    sandbox.store().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    sandbox
}

pub(super) fn with_page_zeroed(store: &[u8], number: usize) -> Vec<u8> {
    let mut damaged = store.to_vec();
    damaged[(number - 1) * PAGE..][..PAGE].fill(0);
    damaged
}

pub(super) fn delete_store(sandbox: &Sandbox) {
    for ending in ["", "-wal", "-shm"] {
        let _ = fs_err::remove_file(sandbox.path(format!("{STORE}{ending}")));
    }
}

/// A page of `table`, some way in.
fn leaf_of(sandbox: &Sandbox, table: &str) -> usize {
    let sql = "SELECT pageno FROM dbstat WHERE name = ? AND pagetype = 'leaf' ORDER BY path LIMIT 1 OFFSET 3";
    sandbox.store().query_row(sql, [table], |row| row.get::<_, u32>(0)).unwrap() as usize
}

/// Tries the first page of each kind in each tree. `SIGNET_EVERY_PAGE=1` tries them all.
#[test]
fn with_any_one_page_zeroed_repair_brings_back_nearly_everything() {
    const ROWS: u64 = 2_000;
    let sandbox = filled(ROWS as usize);
    let sql = match std::env::var_os("SIGNET_EVERY_PAGE") {
        Some(_) => "SELECT pageno, name FROM dbstat",
        None => {
            "SELECT min(pageno), name FROM dbstat
             WHERE name IN ('sqlite_schema', 'shelves', 'memories', 'sessions', 'turns', 'turns_terms_data') GROUP BY name, pagetype"
        }
    };
    let pages: Vec<(u32, String)> = sandbox
        .store()
        .prepare(sql)
        .unwrap()
        .query_map([], |row| row.try_into())
        .unwrap()
        .map(Result::unwrap)
        .collect();
    assert!(pages.len() >= 10);
    let sound = fs_err::read(sandbox.path(STORE)).unwrap();
    for (page, tree) in pages {
        delete_store(&sandbox);
        sandbox.write(STORE, with_page_zeroed(&sound, page as usize));
        let repaired = sandbox.json(&[&REPAIR[..], &["--json"]].concat());
        let (memories, turns) = (repaired["memories"].as_u64().unwrap(), repaired["turns"].as_u64().unwrap());
        assert!(memories * 1_000 >= ROWS * 985 && turns == ROWS, "page {page} of {tree}: {repaired}");
        assert_eq!(
            repaired["lost"],
            json!({"memories": ROWS - memories, "turns": 0}),
            "page {page} of {tree}"
        );

        let here = sandbox.json(&["memory", "list", "--json", "--limit", "2000"]);
        assert!((970..=1_000).contains(&here.as_array().unwrap().len()), "page {page} of {tree}");
        assert_eq!(sandbox.turns("s9").len(), 200, "page {page} of {tree}");
        assert_eq!(sandbox.recalled(&["1998", "--limit", "2"]).len(), 2, "page {page} of {tree}");
        fs_err::remove_dir_all(sandbox.path(".agents/.signet/replaced")).unwrap();
    }
}

#[test]
fn doctors_advice_mends_a_damaged_store_and_the_damaged_file_is_kept() {
    let sandbox = filled(200);
    let damaged =
        with_page_zeroed(&fs_err::read(sandbox.path(STORE)).unwrap(), leaf_of(&sandbox, "memories"));
    sandbox.write(STORE, &damaged);
    assert!(sandbox.run(&["doctor"]).stdout.contains("fix: signet store repair"));
    assert_eq!(sandbox.run(&["store", "backup", "~/backup.db"]).status, Some(1));
    assert_eq!(sandbox.run(&["store", "repair"]).status, Some(1));
    assert_snapshot!(sandbox.ok(&REPAIR));
    assert_eq!(
        fs_err::read(sandbox.path(".agents/.signet/replaced/20270102T093000Z-01-damaged.db")).unwrap(),
        damaged
    );
    sandbox.ok(&["doctor"]);
    assert!(sandbox.run(&REPAIR).stderr.contains("The store is sound"));
}

#[test]
fn the_snapshot_fills_the_gap_without_reviving_anything() {
    let sandbox = filled(200);
    let (forgotten, purged) = (sandbox.remember(&["Forgotten later"]), sandbox.remember(&["Purged later"]));
    sandbox.take_snapshot();
    let snapshot = sandbox.read(SNAPSHOT);
    sandbox.ok(&["memory", "forget", "--purge", &purged]);
    sandbox.ok(&["memory", "forget", &forgotten]);
    sandbox.remember(&["--global", "--critical", "Newer than the snapshot"]);
    let before = sandbox.live_memories();

    sandbox.write(SNAPSHOT, snapshot);
    delete_store(&sandbox);
    assert_snapshot!(sandbox.run(&REPAIR));
    assert_eq!(sandbox.live_memories(), before);
    assert_eq!(
        sandbox.json(&["memory", "list", "--pinned", "--json"])[0]["content"],
        "Newer than the snapshot"
    );
}

#[test]
fn the_snapshot_is_taken_at_most_daily() {
    let sandbox = Sandbox::new();
    sandbox.remember(&["First"]);
    sandbox.take_snapshot();
    sandbox.remember(&["Second"]);
    sandbox.tools().json("memory_store", json!({"content": "Third"}));
    assert!(!sandbox.read(SNAPSHOT).contains("Second"));
    let mut tomorrow = sandbox.command(&["mcp"]);
    tomorrow.env("SIGNET_NOW", "2027-01-03T10:00:00Z");
    let _server = super::Mcp::start(tomorrow);
    super::eventually(|| sandbox.read(SNAPSHOT).contains("Third"));
}

#[test]
fn a_store_that_has_vanished_is_noticed_and_nothing_overwrites_what_is_left() {
    let losses: [fn(&Sandbox); 4] = [
        delete_store,
        |sandbox| drop(sandbox.write(STORE, "")),
        |sandbox| fs_err::remove_file(sandbox.path(STORE)).unwrap(),
        |sandbox| fs_err::remove_dir_all(sandbox.path(".agents/.signet")).unwrap(),
    ];
    for lose in losses {
        let sandbox = Sandbox::new();
        sandbox.remember(&["--global", "Tabs are four wide"]);
        lose(&sandbox);
        let briefing = sandbox.hook("session-start", json!({"session_id": "s"}));
        assert!(briefing.contains("Tabs are four wide") && briefing.contains("signet doctor"), "{briefing}");
        assert!(sandbox.run(&["remember", "--global", "Too soon"]).stderr.contains("deleted or emptied"));
        assert!(sandbox.run(&["doctor"]).stdout.contains("has been deleted or emptied"));
        sandbox.ok(&REPAIR);
        sandbox.remember(&["--global", "Another"]);
        assert_eq!(sandbox.live_memories(), ["Another", "Tabs are four wide"]);
        sandbox.ok(&["doctor"]);
    }
}

#[test]
fn a_restore_keeps_what_it_replaces_and_what_was_removed_since_stays_removed() {
    let sandbox = Sandbox::new();
    let [forgotten, purged, _] =
        ["Forgotten", "A xylograph", "Kept"].map(|text| sandbox.remember(&["--global", text]));
    sandbox.converse("erased", &["Of the xylograph"]);
    sandbox.converse("kept", &["one", "two"]);
    sandbox.ok(&["store", "backup", "../../../backup.db"]);
    sandbox.ok(&["memory", "forget", &forgotten]);
    sandbox.ok(&["memory", "forget", "--purge", &purged]);
    sandbox.ok(&["session", "forget", "erased"]);
    sandbox.remember(&["Newer"]);
    // The first release kept no log of removals.
    fs_err::remove_file(sandbox.path(".agents/.signet/removals.jsonl")).unwrap();

    assert_eq!(sandbox.run(&["store", "restore", "../../../backup.db"]).status, Some(1));
    assert_snapshot!(sandbox.run(&["store", "restore", "../../../backup.db", "--yes"]));
    assert_eq!(sandbox.live_memories(), ["Kept"]);
    assert_eq!(sandbox.files_holding("xylograph"), NOTHING);
    sandbox.converse("kept", &["one", "two", "three"]);
    assert_eq!(sandbox.turns("kept"), ["one", "two", "three"]);

    sandbox.ok(&["store", "restore", "~/.agents/.signet/replaced/20270102T093000Z-01-replaced.db", "--yes"]);
    assert_eq!(sandbox.live_memories(), ["Kept", "Newer"]);
}

#[test]
fn a_session_that_is_left_in_its_files_alone_can_still_be_erased() {
    let sandbox = Sandbox::new();
    sandbox.converse("s", &["xylograph"]);
    let id = sandbox.json(&["session", "list", "--json"])[0]["id"].take();
    delete_store(&sandbox);
    sandbox.ok(&REPAIR);
    // Its summary, its transcript, and the saved copy of that.
    assert_eq!(sandbox.files_holding("xylograph").len(), 3);
    sandbox.ok(&["session", "forget", id.as_str().unwrap()]);
    assert_eq!(sandbox.files_holding("xylograph"), NOTHING);
}

#[test]
fn a_backup_opens_in_another_home_and_a_secret_stored_since_is_redacted() {
    let (first, second) = (Sandbox::new(), Sandbox::new());
    first.remember(&["--global", "The door code is Zq7v93kXw1Lp"]);
    first.converse("s", &["one", "two"]);
    let backup = first.path("backup.db");
    first.ok(&["store", "backup", backup.to_str().unwrap()]);
    second.run_with(&["secret", "put", "DOOR"], "Zq7v93kXw1Lp").success();
    second.ok(&["store", "restore", backup.to_str().unwrap(), "--yes"]);
    assert_eq!(second.live_memories(), ["The door code is [REDACTED]"]);
    assert_eq!(second.files_holding("Zq7v93kXw1Lp"), NOTHING);
    assert_eq!(second.files_holding("> two").len(), 1);
}

#[test]
fn only_a_backup_is_overwritten_or_restored() {
    let sandbox = Sandbox::new();
    sandbox.remember(&["Kept"]);
    sandbox.write("notes.txt", "mine");
    sandbox.write("empty.db", "");
    for _ in 0..2 {
        sandbox.ok(&["store", "backup", "~/backup.db"]);
    }
    sandbox.write("cut.db", &fs_err::read(sandbox.path("backup.db")).unwrap()[..5 * PAGE]);
    let refusals = [
        ["backup", "~/notes.txt"],
        ["backup", "~/.agents/.signet/signet.db"],
        ["restore", "~/notes.txt"],
        ["restore", "~/empty.db"],
        ["restore", "~/cut.db"],
        ["restore", "~/.agents/.signet/signet.db"],
    ];
    let refusals = refusals.map(|[command, file]| sandbox.run(&["store", command, file]).to_string());
    assert_snapshot!(refusals.concat());
    let kept: Value = sandbox.json(&["memory", "export"]);
    assert_eq!((sandbox.read("notes.txt"), &kept["content"]), ("mine".into(), &json!("Kept")));
}

#[test]
fn a_backup_spares_another_workspaces_store_that_has_no_log() {
    let (mine, other) = (Sandbox::new(), Sandbox::new());
    mine.remember(&["Mine"]);
    other.remember(&["Theirs"]);
    other.store().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    assert!(!other.path(format!("{STORE}-wal")).exists());
    let refusal = mine.run(&["store", "backup", other.path(STORE).to_str().unwrap()]);
    assert!(refusal.stderr.contains("is not a backup"), "{refusal}");
    assert_eq!(other.live_memories(), ["Theirs"]);
}

#[test]
fn a_backup_clears_away_a_killed_ones_draft_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.remember(&["Kept"]);
    for folder in [".signet-backupKilled", ".signet-backupAtWork", ".signet-backups"] {
        sandbox.write(&format!("{folder}/signet.db"), "xylograph");
    }
    sandbox.write(".signet-backupKilled/signet-draft.lock", "");
    let at_work = std::fs::File::open(sandbox.write(".signet-backupAtWork/signet-draft.lock", "")).unwrap();
    at_work.lock().unwrap();
    sandbox.ok(&["store", "backup", "~/backup.db"]);
    assert_eq!(
        sandbox.files_holding("xylograph"),
        [".signet-backupAtWork/signet.db", ".signet-backups/signet.db"]
    );
}

#[test]
fn a_repair_takes_later_pins_and_corrections_from_the_memory_file() {
    let sandbox = Sandbox::new();
    let long = format!("Long: {}unless told", "word ".repeat(150));
    let [pinned, corrected, freed, _] = [
        &["--global", "Never push to main"][..],
        &["--global", "Deploy on Friday"],
        &["--global", "--critical", "Use tabs"],
        &["--global", "--critical", &long],
    ]
    .map(|args| sandbox.remember(args));
    sandbox.take_snapshot();
    sandbox.ok(&["memory", "edit", &pinned, "--pin"]);
    sandbox.ok(&["memory", "edit", &corrected, "--content", "Deploy on Monday"]);
    sandbox.ok(&["memory", "edit", &freed, "--unpin"]);
    delete_store(&sandbox);
    sandbox.ok(&REPAIR);
    assert_eq!(sandbox.live_memories(), ["Deploy on Monday", &long, "Never push to main", "Use tabs"]);
    let mut pins = super::column(&sandbox.json(&["memory", "list", "--pinned", "--json"]), "content");
    pins.sort();
    assert_eq!(pins, [&long, "Never push to main"]);
}

#[test]
fn a_restore_supersedes_a_memory_only_if_its_replacement_is_there_or_was_removed() {
    for lost in ["nothing", "store", "log"] {
        let sandbox = Sandbox::new();
        let [port, host] = ["Port 1", "Host 1"].map(|text| sandbox.remember(&[text]));
        let [editor, _] = ["Editor 1", "Editor 2"].map(|text| sandbox.remember(&[text]));
        sandbox.ok(&["store", "backup", "~/backup.db"]);
        let supersede = |old: &str, text: &str| {
            sandbox.tools().call("memory_store", json!({"content": text, "supersedes": old}));
            let listed = sandbox.json(&["memory", "list", "--json"]);
            let new = listed.as_array().unwrap().iter().find(|memory| memory["content"] == text).unwrap();
            new["id"].as_str().unwrap().to_owned()
        };
        supersede(&supersede(&port, "Port 2"), "Port 3");
        sandbox.ok(&["memory", "forget", &supersede(&host, "Host 2")]);
        supersede(&editor, "Editor 2");
        match lost {
            "store" => delete_store(&sandbox),
            "log" => fs_err::remove_file(sandbox.path(".agents/.signet/removals.jsonl")).unwrap(),
            _ => {}
        }
        sandbox.ok(&["store", "restore", "~/backup.db", "--yes"]);
        assert_eq!(sandbox.live_memories(), ["Editor 2", "Port 1"], "lost: {lost}");
    }
}
