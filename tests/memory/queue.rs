//! Turns that met a locked store in a harness with no transcript file, which may exit right after.

use serde_json::{Value, json};

use super::NOTHING;
use crate::support::Sandbox;
use crate::support::system::assert_mode;

fn with_store() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.remember(&["There is a store"]);
    sandbox
}

fn while_locked(sandbox: &Sandbox, action: impl FnOnce()) {
    let lock = sandbox.store();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    action();
}

/// Ends a turn of session `s`, unless `payload` names another. No plugin is left to hand it over again.
fn say(sandbox: &Sandbox, text: &str, mut payload: Value) {
    payload["session_id"] = payload.get("session_id").cloned().unwrap_or("s".into());
    payload["said"] = json!([{"by": "user", "text": text, "at": 1_798_880_000_000_i64}]);
    assert_eq!(sandbox.hook("session-end", payload), "");
}

fn queued(sandbox: &Sandbox) -> Vec<std::path::PathBuf> {
    let entries = fs_err::read_dir(sandbox.path(".agents/.signet/queued-turns")).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn queued_turns_arrive_once_and_ahead_of_the_sessions_next() {
    let sandbox = with_store();
    while_locked(&sandbox, || {
        for text in ["one", "two", "two"] {
            say(&sandbox, text, json!({}));
        }
        assert_eq!(sandbox.turns("s"), NOTHING);
    });
    say(&sandbox, "three", json!({}));
    assert_eq!(queued(&sandbox).len(), 0);
    assert_eq!(sandbox.turns("s"), ["one", "two", "three"]);
}

#[test]
fn a_queued_turn_is_in_the_next_briefing_of_its_own_project_alone() {
    let sandbox = with_store();
    let other = sandbox.repository("code/other");
    while_locked(&sandbox, || say(&sandbox, "Pomegranate", json!({"cwd": other})));
    assert!(!sandbox.hook("session-start", json!({"session_id": "here"})).contains("Pomegranate"));
    assert!(
        sandbox.hook("session-start", json!({"session_id": "there", "cwd": other})).contains("Pomegranate")
    );
}

#[test]
fn the_queue_is_private_and_holds_no_secret() {
    let sandbox = with_store();
    sandbox.run_with(&["secret", "put", "EARLY"], "x7Kq2-early-9fPz41").success();
    while_locked(&sandbox, || say(&sandbox, "x7Kq2-early-9fPz41 and m3Vw8-later-5tRb62", json!({})));
    assert_mode(&queued(&sandbox)[0], 0o600);
    assert_eq!(sandbox.files_holding("x7Kq2"), NOTHING);
    sandbox.run_with(&["secret", "put", "LATER"], "m3Vw8-later-5tRb62").success();
    assert_eq!(sandbox.files_holding("m3Vw8"), NOTHING);
    assert_eq!(sandbox.turns("s"), ["[REDACTED] and [REDACTED]"]);
}

#[test]
fn nothing_off_the_record_is_queued_and_nothing_on_it_is_lost() {
    let sandbox = with_store();
    let prompt = |text: &str| sandbox.hook("user-prompt-submit", json!({"session_id": "s", "prompt": text}));
    while_locked(&sandbox, || {
        say(&sandbox, "before", json!({}));
        say(&sandbox, "confidential, from a guest", json!({"role": "guest"}));
        say(&sandbox, "confidential, incognito", json!({"incognito": true}));
        sandbox.write(".agents/agent.yaml", "capture: {enabled: false}");
        prompt("confidential");
        sandbox.write(".agents/agent.yaml", "");
        say(&sandbox, "confidential", json!({}));
        prompt("after");
        say(&sandbox, "after", json!({}));
    });
    assert_eq!(sandbox.files_holding("confidential"), NOTHING);
    assert_eq!(sandbox.turns("s"), ["before", "after"]);
}

#[test]
fn a_queued_turn_waits_for_broken_settings_and_goes_if_they_refuse_it() {
    for refusal in ["capture: {enabled: false}", "capture: {exclude: [~/code]}"] {
        let sandbox = with_store();
        while_locked(&sandbox, || say(&sandbox, "confidential", json!({})));
        sandbox.write(".agents/agent.yaml", "capture: [");
        sandbox.hook("session-start", json!({}));
        assert_eq!(queued(&sandbox).len(), 1);
        sandbox.write(".agents/agent.yaml", refusal);
        sandbox.hook("session-start", json!({}));
        assert_eq!(sandbox.files_holding("confidential"), NOTHING);
    }
}

#[test]
fn an_erasure_covers_the_queue_and_what_is_said_afterwards() {
    for erasure in [&["session", "forget", "s"][..], &["project", "forget", ".", "--yes"]] {
        let sandbox = with_store();
        let speak = || {
            say(&sandbox, "confidential", json!({}));
            let parent = json!({"session": "s", "relation": "subagent"});
            say(
                &sandbox,
                "confidential task",
                json!({"session_id": "child", "role": "worker", "parent": parent}),
            );
        };
        while_locked(&sandbox, speak);
        sandbox.ok(erasure);
        assert_eq!(sandbox.files_holding("confidential"), NOTHING);
        while_locked(&sandbox, speak);
        assert_eq!(sandbox.files_holding("confidential"), NOTHING);
    }
}

#[test]
fn a_purge_names_a_queued_turn_that_holds_the_text() {
    let sandbox = Sandbox::new();
    let id = sandbox.remember(&["The vault is behind the painting"]);
    let other = sandbox.repository("code/other");
    while_locked(&sandbox, || say(&sandbox, "The vault is behind the painting", json!({"cwd": other})));
    let report = sandbox.ok(&["memory", "forget", &id, "--purge"]);
    assert!(report.contains("copies of its text remain") && report.contains("queued-turns"), "{report}");
}
