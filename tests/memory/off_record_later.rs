//! What was said off the record stays so when its hooks come late, elsewhere or not at all.

use serde_json::{Value, json};

use super::NOTHING;
use super::off_record::{BROKEN, OFF, SETTINGS, SWITCHES, said};
use super::transcript::Claude;
use crate::support::{NOW, Sandbox};

/// The subagent gets its task while the hooks module is running, as it usually is.
fn start_subagent<'a>(sandbox: &'a Sandbox, parent: &Claude, id: &'static str, task: &str) -> Claude<'a> {
    let (mut command, payload) = parent.hook_command("session-start", json!({"agent_id": id}));
    command.env("SIGNET_MODULE_SESSION", parent.id);
    assert_eq!(sandbox.finish(command, payload).success(), "");
    let subagent = Claude::new(sandbox, id);
    subagent.write("user", task);
    subagent
}

fn end_subagent(parent: &Claude, subagent: &Claude) {
    parent.hook("session-end", json!({"agent_id": subagent.id, "agent_transcript_path": subagent.file}));
}

fn codex_hook(sandbox: &Sandbox, event: &str, payload: Value) {
    sandbox.run_with(&["hook", event, "-H", "codex"], payload.to_string()).success();
}

/// Codex's rows for a conversation in which the user and the assistant take turns.
fn codex_rows(at: &str, texts: &[&str]) -> String {
    let row = |(text, kind)| {
        let item = json!({"type": kind, "id": text, "content": [{"type": "text", "text": text}]});
        let payload = json!({"type": "item_completed", "item": item});
        format!("{}\n", json!({"type": "event_msg", "timestamp": at, "payload": payload}))
    };
    texts.iter().zip(["UserMessage", "AgentMessage"].into_iter().cycle()).map(row).collect()
}

const CODEX_FORK: &str = "{\"type\": \"session_meta\", \"payload\": {\"forked_from_id\": \"s\"}}\n";

#[test]
fn a_subagent_that_starts_off_the_record_stays_off_it() {
    for switch in SWITCHES {
        let sandbox = Sandbox::new();
        let parent = Claude::new(&sandbox, "s");
        switch(&sandbox, &parent, true);
        parent.failing_turn("look into it");
        let first = start_subagent(&sandbox, &parent, "first", "xylograph");
        switch(&sandbox, &parent, false);
        let in_same_turn = start_subagent(&sandbox, &parent, "second", "xylograph too");
        parent.turn("after");
        let on_record = start_subagent(&sandbox, &parent, "third", "woodcut");
        for subagent in [first, in_same_turn, on_record] {
            end_subagent(&parent, &subagent);
        }
        assert_eq!(sandbox.files_holding("xylograph"), NOTHING);
        assert_eq!(sandbox.turns("third"), ["woodcut"]);
    }
}

#[test]
fn so_does_a_codex_subagent_that_inherits_its_briefing() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("../child.jsonl", CODEX_FORK.to_owned() + &codex_rows(NOW, &["xylograph"]));
    sandbox.write(SETTINGS, OFF);
    codex_hook(
        &sandbox,
        "session-start",
        json!({"session_id": "s", "agent_id": "c", "transcript_path": file}),
    );
    sandbox.write(SETTINGS, "");
    codex_hook(
        &sandbox,
        "session-end",
        json!({"session_id": "s", "agent_id": "c", "agent_transcript_path": file}),
    );
    assert_eq!(sandbox.files_holding("xylograph"), NOTHING);
}

#[test]
fn a_hook_of_any_session_settles_the_turns_that_wait() {
    for (mended, kept) in
        [("", &["doubtful", "re: doubtful", "after", "re: after"][..]), (OFF, &["after", "re: after"])]
    {
        let sandbox = Sandbox::new();
        let claude = Claude::new(&sandbox, "s");
        sandbox.write(SETTINGS, BROKEN);
        claude.turn("doubtful");
        let subagent = start_subagent(&sandbox, &claude, "subagent", "task");
        sandbox.write(SETTINGS, mended);
        sandbox.hook("session-start", json!({"session_id": "other"}));
        sandbox.write(SETTINGS, "");
        claude.turn("after");
        end_subagent(&claude, &subagent);
        assert_eq!(sandbox.turns("s"), kept);
        assert_eq!(sandbox.turns("subagent").is_empty(), mended == OFF);
    }
}

#[test]
fn a_late_capture_does_not_use_up_the_note_of_a_prompt_that_is_yet_to_be_written() {
    let sandbox = Sandbox::new();
    let prompt = |text| sandbox.hook("user-prompt-submit", json!({"session_id": "s", "prompt": text}));
    let capture = |said: Value| sandbox.hook("session-end", json!({"session_id": "s", "said": said}));
    prompt("before");
    sandbox.write(SETTINGS, OFF);
    prompt("xylograph");
    capture(json!([said("user", "before", 1), said("assistant", "re: before", 2)]));
    sandbox.write(SETTINGS, "");
    prompt("after");
    capture(json!([said("user", "xylograph", 3), said("user", "after", 4)]));
    assert_eq!(sandbox.turns("s"), ["after"]);
}

#[test]
fn a_queued_prompt_is_skipped_even_if_it_is_joined_to_the_next() {
    let sandbox = Sandbox::new();
    let claude = Claude::new(&sandbox, "s");
    claude.failing_turn("before");
    for (settings, queued) in [(OFF, "xylograph"), ("", "and more")] {
        sandbox.write(SETTINGS, settings);
        claude.hook("user-prompt-submit", json!({"prompt": queued}));
    }
    claude.hook("session-end", json!({}));
    claude.write("user", "xylograph\nand more");
    claude.hook("session-end", json!({}));
    claude.turn("after");
    assert_eq!(sandbox.turns("s"), ["after", "re: after"]);
}

#[test]
fn a_harness_that_rewords_every_prompt_is_soon_captured_again() {
    let sandbox = Sandbox::new();
    let claude = Claude::new(&sandbox, "s");
    for (settings, text) in [(OFF, "xylograph"), ("", "in doubt"), ("", "after")] {
        sandbox.write(SETTINGS, settings);
        claude.hook("user-prompt-submit", json!({"prompt": text}));
        claude.write("user", &format!("Ada: {text}"));
        claude.hook("session-end", json!({}));
    }
    assert_eq!(sandbox.turns("s"), ["Ada: after"]);
}

#[test]
fn the_notes_go_with_a_backup_to_a_new_home() {
    let (old, new) = (Sandbox::new(), Sandbox::new());
    let claude = Claude::new(&old, "s");
    claude.turn("before");
    claude.is_bypassed.set(true);
    claude.turn("xylograph one");
    claude.failing_turn("xylograph two");
    let backup = old.path("backup.db");
    old.ok(&["store", "backup", backup.to_str().unwrap()]);
    new.ok(&["store", "restore", backup.to_str().unwrap(), "--yes"]);

    let moved = Claude::new(&new, "s");
    moved.hook("user-prompt-submit", json!({"prompt": "after"}));
    claude.write("user", "after");
    fs_err::copy(&claude.file, &moved.file).unwrap();
    moved.hook("session-end", json!({}));
    assert_eq!(new.turns("s"), ["before", "re: before", "after"]);
}

#[test]
fn a_turn_whose_note_cannot_be_written_is_skipped_all_the_same() {
    let sandbox = Sandbox::new();
    let claude = Claude::new(&sandbox, "s");
    claude.turn("before");
    let obstacle = sandbox.write(".agents/.signet/off-record", "a file where the folder belongs");
    claude.is_bypassed.set(true);
    claude.turn("xylograph");
    claude.is_bypassed.set(false);
    fs_err::remove_file(obstacle).unwrap();
    claude.turn("after");
    assert_eq!(sandbox.turns("s"), ["before", "re: before", "after", "re: after"]);
}

#[test]
fn a_fork_that_gives_its_copies_new_times_does_not_bring_them_in() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("../s.jsonl", codex_rows(NOW, &["xylograph", "re: xylograph"]));
    sandbox.write(SETTINGS, OFF);
    codex_hook(&sandbox, "user-prompt-submit", json!({"session_id": "s", "prompt": "xylograph"}));
    codex_hook(&sandbox, "session-end", json!({"session_id": "s", "transcript_path": file}));
    sandbox.write(SETTINGS, "");
    let rows = codex_rows("2027-01-02T09:31:00Z", &["xylograph", "re: xylograph", "forked"]);
    let fork = sandbox.write("../fork.jsonl", CODEX_FORK.to_owned() + &rows);
    codex_hook(&sandbox, "session-end", json!({"session_id": "fork", "transcript_path": fork}));
    assert_eq!(sandbox.turns("fork"), ["forked"]);
}
