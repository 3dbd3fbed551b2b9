//! Turns that could not be captured when they ended.

use crate::rig::{Harness, Step, Terminal, User};

const SAID: &str = "Let us call the release Pomegranate.";

pub fn a_turn_that_meets_the_usage_limit_is_in_the_others_briefing(harness: Harness) {
    let other = if harness == Harness::Codex { Harness::ClaudeCode } else { Harness::Codex };
    let user = User::new();
    user.install();
    let first = Terminal::open(&user, harness);
    user.model.script([Step::usage_limit()]);
    first.submit(SAID);
    first.wait_for("usage limit");
    assert!(!user.files_under(".agents/sessions").contains(SAID), "a hook has captured the turn");

    user.model.script([]);
    let second = Terminal::open(&user, other);
    second.submit("carry-on");
    let request = user.model.wait_for(|request| request.has("carry-on"));
    request.assert_count("[signet active]", 1);
    request.assert_count(SAID, 1);
    assert!(first.is_running());
}

pub fn a_turn_that_meets_a_locked_store_arrives_later(harness: Harness) {
    const REPLY: &str = "Noted, and a fine name it is.";
    let user = User::new();
    user.install();
    user.ok(&["signet", "remember", "--global", "There is a store."]);
    let lock = rusqlite::Connection::open(user.path(".agents/.signet/signet.db")).unwrap();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    user.start(harness, SAID, [Step::say(REPLY)])[0].assert_count("[signet active]", 1);
    assert!(!user.files_under(".agents/sessions").contains(SAID));
    #[cfg(target_os = "linux")]
    crate::rig::eventually("nothing of the harness runs", || !user.has_signet_running());
    drop(lock);

    let next = &user.start(harness, "carry-on", [])[0];
    assert!(next.has(SAID) && next.has(REPLY), "the next briefing lacks the turn");
    let turns = user.captured().concat();
    assert_eq!(turns.iter().filter(|turn| [SAID, REPLY].contains(&turn.as_str())).count(), 2, "{turns:?}");
}
