//! The files that follow the store may be all that is left of it.

use insta::assert_snapshot;
use serde_json::json;

use super::recovery::{REPAIR, delete_store};
use super::{NOTHING, STORE};
use crate::support::Sandbox;

const BACK_UP: [&str; 3] = ["store", "backup", "~/backup.db"];
const RESTORE: [&str; 4] = ["store", "restore", "~/backup.db", "--yes"];
const SAVED: &str = ".agents/.signet/replaced/20270102T093000Z-01-replaced";

#[test]
fn a_restore_saves_the_snapshot_and_the_memory_file_and_erasure_finds_them() {
    let losses: [fn(&Sandbox); 2] = [delete_store, |sandbox| {
        delete_store(sandbox);
        sandbox.write(STORE, "not a database");
    }];
    for lose in losses {
        let sandbox = Sandbox::new();
        sandbox.remember(&["--global", "Old"]);
        sandbox.ok(&BACK_UP);
        let id = sandbox.remember(&["--global", "Xylograph"]);
        sandbox.take_snapshot();
        lose(&sandbox);
        let report = sandbox.ok(&RESTORE);
        let copies = [format!("{SAVED}/MEMORY.md"), format!("{SAVED}/snapshot.jsonl")];
        assert_eq!(sandbox.files_holding("Xylograph"), copies);
        assert!(copies.iter().all(|copy| report.contains(copy)), "{report}");

        sandbox.ok(&["memory", "import", sandbox.path(&copies[1]).to_str().unwrap()]);
        assert_eq!(sandbox.live_memories(), ["Old", "Xylograph"]);
        let purged = sandbox.ok(&["memory", "forget", "--purge", &id]);
        assert!(purged.contains(&copies[1]) && !purged.contains("Erased"), "{purged}");
        assert_eq!(sandbox.files_holding("Xylograph"), copies[1..]);
    }
}

#[test]
fn a_transcript_that_is_ahead_of_a_restored_store_is_saved() {
    let sandbox = Sandbox::new();
    sandbox.converse("same", &["one", "two"]);
    sandbox.converse("s", &["three"]);
    sandbox.ok(&BACK_UP);
    sandbox.converse("s", &["three", "xylograph"]);
    delete_store(&sandbox);
    assert_snapshot!(sandbox.ok(&RESTORE));
    sandbox.converse("s", &["three", "four"]);
    let copies = sandbox.files_holding("xylograph");
    assert!(copies.len() == 1 && copies[0].starts_with(SAVED), "{copies:?}");

    assert_eq!(sandbox.ok(&["session", "forget", "s"]), "Erased s.\n");
    assert_eq!(sandbox.files_holding("xylograph"), NOTHING);
}

#[test]
fn a_session_that_goes_on_after_a_repair_costs_none_of_its_earlier_turns() {
    let sandbox = Sandbox::new();
    sandbox.converse("s", &["one", "xylograph", "two", "three"]);
    delete_store(&sandbox);
    assert!(sandbox.ok(&REPAIR).contains("Saved 1 transcript"));
    let said = json!([{"by": "user", "text": "four", "at": 1_798_880_000_009_i64}]);
    sandbox.hook("session-end", json!({"session_id": "s", "said": said}));
    assert_eq!(sandbox.files_holding("xylograph").len(), 1);
}

#[test]
fn a_purge_and_a_new_secret_name_the_files_of_a_session_that_the_store_has_lost() {
    let sandbox = Sandbox::new();
    sandbox.converse("s", &["one", "The PIN\nis  4711, and the door's Zq7v93kXw1Lp", "two", "three"]);
    sandbox.converse("other", &["The pin is 47110"]);
    delete_store(&sandbox);
    sandbox.ok(&REPAIR);
    let copies = sandbox.files_holding("Zq7v93kXw1Lp");
    assert_eq!(copies.len(), 2);

    let id = sandbox.remember(&["Pin is 4711."]);
    let purged = sandbox.ok(&["memory", "forget", "--purge", &id]);
    let put = sandbox.run_with(&["secret", "put", "DOOR"], "Zq7v93kXw1Lp").stderr;
    for report in [purged, put] {
        assert!(copies.iter().all(|copy| report.contains(copy)), "{report}");
        assert_eq!(report.matches(".md`").count(), 2, "{report}");
    }
}
