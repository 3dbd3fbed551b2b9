//! Where withdrawn turns go, and where they stay.

use serde_json::json;

use super::History;
use super::claude_code::{assistant, user};
use crate::memory::recovery::{REPAIR, with_page_zeroed};
use crate::memory::{NOTHING, STORE};

const TURNS: [&str; 5] = [
    "user: Look at the shed",
    "assistant: It leans",
    "withdrawn: Fetch the bulldozer",
    "withdrawn: The bulldozer is here",
    "user: Prop it up",
];

/// The rewind arrives in a later capture than its turns.
fn rewound() -> History {
    let history = History::of("claude-code");
    history.capture([user("a", "", "Look at the shed"), assistant("b", "a", "It leans")]);
    history.capture([user("c", "b", "Fetch the bulldozer"), assistant("d", "c", "The bulldozer is here")]);
    assert_ne!(history.sandbox.recalled(&["bulldozer"]), NOTHING);
    history.capture([user("e", "b", "Prop it up")]);
    history
}

#[test]
fn withdrawn_turns_leave_search_and_digests_and_are_marked_in_the_file() {
    let history = rewound();
    history.read_again();
    let sandbox = &history.sandbox;
    assert_eq!(history.turns(), TURNS);
    assert_eq!(sandbox.recalled(&["bulldozer"]), NOTHING);
    assert_eq!(
        history.shown()["node"]["content"],
        "Asked: Look at the shed | Last asked: Prop it up | Ended: cut off before its reply, or still running | Branch: main"
    );
    assert!(!sandbox.ok(&["prompt"]).contains("bulldozer"));

    let mut files = sandbox.files_holding("bulldozer");
    files.retain(|file| file.ends_with(".md"));
    assert_eq!(files.len(), 1);
    assert!(sandbox.read(&files[0]).contains("## 3. withdrawn, "));

    sandbox.ok(&["session", "forget", "s"]);
    assert_eq!(sandbox.files_holding("bulldozer"), NOTHING);
}

#[test]
fn withdrawn_turns_are_found_neither_by_their_neighbours_nor_by_their_time() {
    let history = rewound();
    for query in ["prop", "shed", "what did we do today"] {
        let found = history.sandbox.recalled(&[query]);
        assert!(!found.is_empty() && !found.concat().contains("bulldozer"), "{query}: {found:?}");
    }
}

#[test]
fn repair_keeps_them_withdrawn_also_when_they_come_from_the_file() {
    for table in ["turns", "turns_terms_data"] {
        let history = rewound();
        let sandbox = &history.sandbox;
        sandbox.store().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
        let sql = "SELECT rootpage FROM sqlite_schema WHERE name = ?";
        let page: u32 = sandbox.store().query_row(sql, [table], |row| row.get(0)).unwrap();
        sandbox.write(STORE, with_page_zeroed(&fs_err::read(sandbox.path(STORE)).unwrap(), page as usize));
        sandbox.ok(&REPAIR);
        assert_eq!(history.turns(), TURNS, "{table}");
        assert_eq!(sandbox.recalled(&["bulldozer"]), NOTHING, "{table}");
    }
}

#[test]
fn a_purge_names_a_session_that_has_the_text_in_a_withdrawn_turn() {
    let history = rewound();
    let memory = history.sandbox.remember(&["Fetch the bulldozer"]);
    let report = history.sandbox.run(&["memory", "forget", &memory, "--purge"]).to_string();
    assert!(report.contains(history.shown()["node"]["id"].as_str().unwrap()), "{report}");
}

#[test]
fn a_rewind_to_the_start_takes_the_first_request_and_a_compaction_along() {
    let history = History::of("claude-code");
    let summary =
        json!({"type": "user", "uuid": "b", "isCompactSummary": true, "message": {"content": "A bulldozer"}});
    history.capture([user("a", "", "Fetch the bulldozer"), summary, user("c", "", "Prop it up")]);
    assert_eq!(
        history.turns(),
        ["withdrawn: Fetch the bulldozer", "withdrawn: A bulldozer", "user: Prop it up"]
    );
    assert_eq!(
        history.shown()["node"]["content"],
        "Asked: Prop it up | Ended: cut off before its reply, or still running | Branch: main"
    );
    assert_eq!(history.shown()["children"], json!([]));
}
