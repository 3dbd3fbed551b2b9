//! What is said off the record is never captured, whatever happens next.

use serde_json::{Value, json};

use super::NOTHING;
use super::transcript::Claude;
use crate::support::Sandbox;

pub(super) const SETTINGS: &str = ".agents/agent.yaml";
pub(super) const OFF: &str = "capture: {enabled: false}";
pub(super) const BROKEN: &str = "capture: {enabled: true";

pub(super) type Switch = fn(&Sandbox, &Claude, bool);

/// Each way of going off the record, and of coming back.
pub(super) const SWITCHES: [Switch; 3] = [
    |sandbox, _, off| drop(sandbox.write(SETTINGS, if off { OFF } else { "" })),
    |_, claude, off| claude.is_bypassed.set(off),
    |sandbox, claude, off| {
        sandbox.write(SETTINGS, "capture: {exclude: [~/code/client]}");
        claude.cwd.replace(sandbox.repository(if off { "code/client" } else { "code/app" }));
    },
];

pub(super) fn said(by: &str, text: &str, at: i64) -> Value {
    json!({"by": by, "text": text, "at": 1_798_880_000_000 + at})
}

#[test]
fn a_turn_between_two_allowed_ones_is_skipped_whether_or_not_it_fails() {
    for (switch, fails) in SWITCHES.into_iter().flat_map(|switch| [(switch, false), (switch, true)]) {
        let sandbox = Sandbox::new();
        let claude = Claude::new(&sandbox, "s");
        claude.turn("before");
        claude.failing_turn("waiting");
        switch(&sandbox, &claude, true);
        if fails {
            claude.failing_turn("xylograph");
            claude.write("assistant", "half a xylograph");
        } else {
            claude.turn("xylograph");
            claude.write("assistant", "a xylograph that is written late");
        }
        switch(&sandbox, &claude, false);
        claude.turn("after");
        let kept = ["before", "re: before", "waiting", "after", "re: after"];
        assert_eq!(sandbox.turns("s"), kept);

        // A file that is rewritten is read again from its start.
        fs_err::write(&claude.file, format!("{{}}\n{}", fs_err::read_to_string(&claude.file).unwrap()))
            .unwrap();
        claude.hook("session-end", json!({}));
        assert_eq!(sandbox.turns("s"), kept);
        assert_eq!(sandbox.files_holding("xylograph"), NOTHING);
    }
}

#[test]
fn a_locked_store_does_not_stop_the_note() {
    let sandbox = Sandbox::new();
    let claude = Claude::new(&sandbox, "s");
    claude.turn("before");
    let other = sandbox.store();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    claude.is_bypassed.set(true);
    claude.turn("xylograph");
    claude.is_bypassed.set(false);
    drop(other);
    claude.turn("after");
    assert_eq!(sandbox.turns("s"), ["before", "re: before", "after", "re: after"]);
}

#[test]
fn a_bypassed_hook_leaves_its_note_and_nothing_else() {
    let sandbox = Sandbox::new();
    let claude = Claude::new(&sandbox, "s");
    claude.is_bypassed.set(true);
    for event in ["session-start", "user-prompt-submit", "session-end"] {
        assert_eq!(claude.hook(event, json!({"prompt": "hello"})), "");
    }
    let written = crate::support::tree(&sandbox.path(".agents"), &[".signet/off-record"]);
    assert_eq!(Vec::from_iter(written.keys()), [".signet"]);
}

#[test]
fn the_same_words_may_be_said_again_on_the_record() {
    let sandbox = Sandbox::new();
    let claude = Claude::new(&sandbox, "s");
    claude.is_bypassed.set(true);
    claude.failing_turn("go on");
    claude.write("assistant", "xylograph");
    claude.is_bypassed.set(false);
    claude.turn("go on");
    assert_eq!(sandbox.turns("s"), ["go on", "re: go on"]);
}

#[test]
fn a_summary_that_covers_them_is_dropped() {
    let sandbox = Sandbox::new();
    let claude = Claude::new(&sandbox, "s");
    sandbox.write(SETTINGS, OFF);
    claude.turn("xylograph");
    sandbox.write(SETTINGS, "");
    claude.turn("after");
    claude.write_row(
        json!({"type": "user", "isCompactSummary": true, "message": {"content": "Of a xylograph"}}),
    );
    claude.turn("later");
    claude.hook("compaction-complete", json!({"summary": "Of a xylograph again"}));
    assert_eq!(sandbox.turns("s")[..4], ["after", "re: after", "Asked: after | Ended: re: after", "later"]);
    assert_eq!(sandbox.files_holding("xylograph"), NOTHING);
}

#[test]
fn neither_a_fork_nor_a_subagent_brings_them_in() {
    let sandbox = Sandbox::new();
    let parent = Claude::new(&sandbox, "parent");
    parent.is_bypassed.set(true);
    parent.turn("xylograph one");
    let silent_fork = Claude::new(&sandbox, "silent");
    fs_err::copy(&parent.file, &silent_fork.file).unwrap();
    silent_fork.turn("forked");
    assert_eq!(sandbox.turns("silent"), ["forked", "re: forked"]);

    parent.failing_turn("xylograph two");
    let fork = Claude::new(&sandbox, "fork");
    let copies = fs_err::read_to_string(&parent.file)
        .unwrap()
        .replace("\"uuid\"", r#""forkedFrom":{"sessionId":"parent"},"uuid""#);
    fs_err::write(&fork.file, copies).unwrap();
    fork.turn("forked too");
    assert_eq!(sandbox.turns("fork"), ["forked too", "re: forked too"]);

    let subagent = Claude::new(&sandbox, "subagent");
    subagent.write("user", "Look into the xylograph");
    parent.is_bypassed.set(false);
    parent.hook("session-end", json!({"agent_id": "subagent", "agent_transcript_path": subagent.file, "last_assistant_message": "A xylograph"}));
    assert_eq!(sandbox.files_holding("xylograph"), NOTHING);
}

#[test]
fn turns_under_unreadable_settings_wait_for_what_those_turn_out_to_say() {
    for (mended, kept) in
        [("", &["doubtful", "re: doubtful", "after", "re: after"][..]), (OFF, &["after", "re: after"])]
    {
        let sandbox = Sandbox::new();
        let claude = Claude::new(&sandbox, "s");
        sandbox.write(SETTINGS, BROKEN);
        claude.turn("doubtful");
        assert_eq!(sandbox.files_holding("doubtful"), NOTHING);
        sandbox.write(SETTINGS, mended);
        claude.hook("session-end", json!({}));
        sandbox.write(SETTINGS, "");
        claude.turn("after");
        assert_eq!(sandbox.turns("s"), kept);
    }
}

#[test]
fn a_plugin_may_hand_everything_over_again() {
    let sandbox = Sandbox::new();
    let mut all = Vec::new();
    let mut turn = |settings: &str, text: &str| {
        sandbox.write(SETTINGS, settings);
        sandbox.hook("user-prompt-submit", json!({"session_id": "s", "prompt": text}));
        all.extend([
            said("user", text, all.len() as i64),
            said("assistant", &format!("re: {text}"), all.len() as i64 + 1),
        ]);
        sandbox.hook("session-end", json!({"session_id": "s", "said": all}))
    };
    assert_eq!([turn("", "one"), turn(BROKEN, "two"), turn("", "three")], ["", "later", ""]);
    assert_eq!([turn(OFF, "xylograph"), turn("", "four")], ["", ""]);
    let kept = ["one", "two", "three", "four"].map(|text| [text.to_owned(), format!("re: {text}")]);
    assert_eq!(sandbox.turns("s"), kept.concat());
}

#[test]
fn guests_stay_out_of_a_shared_session_however_many_others_follow() {
    let sandbox = Sandbox::new();
    let hook = |event, payload: Value| {
        sandbox.run_with(&["hook", event, "-H", "openclaw"], payload.to_string()).success()
    };
    let guests = said("user", "xylograph", 0);
    hook("session-start", json!({"session_id": "s", "role": "guest"}));
    hook("session-end", json!({"session_id": "s", "role": "guest", "said": [guests]}));
    sandbox.store().execute("DELETE FROM live_sessions", []).unwrap();
    let all = [guests, said("user", "mine", 1), said("compaction", "Of a xylograph", 2)];
    hook("session-end", json!({"session_id": "s", "role": "lead", "said": all}));
    assert_eq!(sandbox.turns("s"), ["mine", "Asked: mine"]);
}

#[test]
fn whoever_sends_an_unreadable_payload_to_openclaw_is_a_guest() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/USER.md", "xylograph");
    let start = |stdin: &str| sandbox.run_with(&["hook", "session-start", "-H", "openclaw"], stdin).success();
    assert!(start(r#"{"role": "lead"}"#).contains("xylograph"));
    let too_many = format!(r#"{{"role": "lead", "said": [{}0]}}"#, "{},".repeat(150_000));
    for stdin in ["", "[]", "not json", r#"{"role": "lead""#, &too_many] {
        let briefing = start(stdin);
        assert!(briefing.contains("[signet active]") && !briefing.contains("xylograph"), "{stdin:.20}");
    }
    assert!(sandbox.run(&["doctor", "--json"]).stdout.contains("the payload has over 200000 values"));
}
