//! Turns after which no hook came.

use serde_json::json;

use super::transcript::Claude;
use super::{NOTHING, eventually};
use crate::support::{NOW, Sandbox};

const OPEN_TURNS: &str = ".agents/.signet/open-turns";

fn open_turns(sandbox: &Sandbox) -> usize {
    fs_err::read_dir(sandbox.path(OPEN_TURNS)).map_or(0, Iterator::count)
}

#[test]
fn a_failed_turn_is_in_the_next_briefing_and_in_every_search() {
    let readers: [fn(&Sandbox) -> String; 5] = [
        |sandbox| sandbox.hook("session-start", json!({"session_id": "next"})),
        |sandbox| sandbox.ok(&["prompt"]),
        |sandbox| sandbox.ok(&["recall", "pomegranate"]),
        |sandbox| sandbox.ok(&["session", "list"]),
        |sandbox| sandbox.tools().call("memory_search", json!({"query": "pomegranate"})),
    ];
    for read in readers {
        let sandbox = Sandbox::new();
        Claude::new(&sandbox, "first").failing_turn("Call it Pomegranate");
        let answer = read(&sandbox);
        assert!(answer.contains("Call it Pomegranate"), "{answer}");
    }
}

#[test]
fn a_turn_that_goes_on_is_stored_once_and_then_closed() {
    let sandbox = Sandbox::new();
    let claude = Claude::new(&sandbox, "s");
    claude.failing_turn("one");
    assert_eq!(sandbox.turns("s"), ["one"]);
    claude.write("assistant", "working");
    assert_eq!((sandbox.turns("s"), open_turns(&sandbox)), (vec!["one".into(), "working".into()], 1));
    claude.turn("two");
    assert_eq!(open_turns(&sandbox), 0);
    assert_eq!(sandbox.turns("s"), ["one", "working", "two", "re: two"]);
}

#[test]
fn a_late_end_of_one_turn_leaves_the_next_open() {
    // Where a harness names no turn, the hook that started first is the earlier turn's.
    for (first, second, ended) in
        [(json!("1"), json!("2"), NOW), (json!(null), json!(null), "2027-01-02T09:29:59Z")]
    {
        let sandbox = Sandbox::new();
        let claude = Claude::new(&sandbox, "s");
        claude.hook("user-prompt-submit", json!({"prompt": "one", "prompt_id": first}));
        claude.write("user", "one");
        claude.hook("user-prompt-submit", json!({"prompt": "two", "prompt_id": second}));
        claude.now.replace(ended.into());
        claude.hook("session-end", json!({"prompt_id": first}));
        claude.now.replace(NOW.into());
        claude.write("user", "two");
        assert_eq!(sandbox.turns("s"), ["one", "two"]);
        claude.hook("session-end", json!({"prompt_id": second}));
        assert_eq!(open_turns(&sandbox), 0);
    }
}

#[test]
fn a_turn_that_met_a_locked_store_arrives_later() {
    let sandbox = Sandbox::new();
    sandbox.remember(&["There is a store"]);
    let lock = sandbox.store();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    Claude::new(&sandbox, "s").turn("one");
    assert_eq!(sandbox.turns("s"), NOTHING);
    drop(lock);
    assert_eq!(sandbox.turns("s"), ["one", "re: one"]);
}

#[test]
fn another_projects_turn_is_left_to_the_tool_server_and_stays_in_its_project() {
    let sandbox = Sandbox::new();
    let claude = Claude::new(&sandbox, "s");
    claude.cwd.replace(sandbox.repository("code/other"));
    claude.failing_turn("Pomegranate");
    assert_eq!(sandbox.turns("s"), NOTHING);
    let _server = sandbox.tools();
    eventually(|| sandbox.turns("s") == ["Pomegranate"]);
    assert_eq!(sandbox.recalled(&["pomegranate"]), NOTHING);
}

#[test]
fn nothing_off_the_record_is_caught_up_with() {
    let sandbox = Sandbox::new();
    let bypassed = Claude::new(&sandbox, "bypassed");
    bypassed.failing_turn("harmless");
    bypassed.is_bypassed.set(true);
    bypassed.failing_turn("confidential");

    let interrupted = Claude::new(&sandbox, "interrupted");
    interrupted.failing_turn("harmless");
    sandbox.write(".agents/agent.yaml", "capture: {enabled: false}");
    interrupted.write("user", "confidential, in the middle of the turn");
    Claude::new(&sandbox, "off").failing_turn("confidential");

    for settings in ["capture: {enabled: false}", "capture: {enabled: true}"] {
        sandbox.write(".agents/agent.yaml", settings);
        sandbox.hook("session-start", json!({}));
        assert_eq!(sandbox.files_holding("confidential"), NOTHING);
    }
    assert_eq!(open_turns(&sandbox), 0);
    interrupted.turn("back on");
    assert_eq!(sandbox.turns("interrupted"), ["back on", "re: back on"]);
}

#[test]
fn a_turn_that_has_entered_an_excluded_folder_is_left_to_its_own_hook() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/agent.yaml", "capture: {exclude: [~/client]}");
    let claude = Claude::new(&sandbox, "s");
    claude.failing_turn("Look at the client's code");
    let message = json!({"role": "assistant", "content": "confidential"});
    claude.write_row(json!({"type": "assistant", "cwd": sandbox.repository("client"), "message": message}));
    assert_eq!(sandbox.turns("s"), NOTHING);
}

#[test]
fn a_turn_stays_in_its_project_when_the_folder_has_become_another() {
    let sandbox = Sandbox::new();
    sandbox.remember(&["There is a store"]);
    Claude::new(&sandbox, "s").failing_turn("Pomegranate");
    fs_err::rename(sandbox.path("code/app"), sandbox.path("code/old")).unwrap();
    sandbox.repository("code/app");
    assert_eq!(sandbox.recalled(&["pomegranate"]), NOTHING);
    assert_eq!(sandbox.recalled(&["pomegranate", "--project", "~/code/old"]), ["Pomegranate"]);
}

#[test]
fn what_is_said_after_an_uninstall_is_not_caught_up_with() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install", "claude-code", "--yes", "--offline"]);
    let claude = Claude::new(&sandbox, "s");
    claude.failing_turn("one");
    sandbox.ok(&["uninstall"]);
    claude.write("user", "confidential");
    assert_eq!(sandbox.turns("s"), NOTHING);
}

#[test]
fn an_erasure_covers_a_turn_that_is_still_open() {
    for erasure in [&["session", "forget", "s"][..], &["project", "forget", ".", "--yes"]] {
        let sandbox = Sandbox::new();
        let claude = Claude::new(&sandbox, "s");
        claude.failing_turn("confidential");
        sandbox.ok(erasure);
        claude.write("assistant", "more that is confidential");
        sandbox.hook("session-start", json!({}));
        assert_eq!(sandbox.files_holding("confidential"), NOTHING);
    }
}

#[test]
fn a_turn_that_never_ends_is_closed_after_a_day() {
    let sandbox = Sandbox::new();
    let claude = Claude::new(&sandbox, "s");
    claude.now.replace("2026-12-01T09:00:00Z".into());
    claude.failing_turn("one");
    assert_eq!((sandbox.turns("s"), open_turns(&sandbox)), (vec!["one".into()], 0));
}
