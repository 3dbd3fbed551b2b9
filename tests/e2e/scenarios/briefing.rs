//! The briefing, `AGENTS.md` and the runtime context each arrive whole and once.

use serde_json::json;

use crate::rig::{Harness, INSTRUCTIONS, Request, Step, User};

pub fn a_session_is_briefed_once_throughout(harness: Harness) {
    let user = User::new();
    user.write_long_identity();
    let context = "  contexts:\n    - {name: weather, order: 0, file: weather.txt}\n";
    user.write(".agents/agent.yaml", user.read(".agents/agent.yaml") + context);
    user.write(".agents/weather.txt", "Drizzle since dawn.");
    user.install();
    let briefing = user.briefing(harness, &[]);
    assert!(briefing.chars().count() > 20_000, "only {} characters", briefing.chars().count());
    let assert_briefed = |request: &Request, briefing: &str| {
        request.assert_briefed(briefing);
        request.assert_count(INSTRUCTIONS, 1);
    };

    let first = &user.start(harness, "first-prompt", [])[0];
    assert_briefed(first, &briefing);
    first.assert_count("Drizzle since dawn.", 1);

    // An edit does not reach a running session, and a context that is unchanged is not repeated.
    user.write(".agents/SOUL.md", "Speak like a lighthouse keeper.");
    let resumed = &user.resume(harness, "second-prompt", [])[0];
    assert!(resumed.has("first-prompt"));
    assert_briefed(resumed, &briefing);
    resumed.assert_count("Drizzle since dawn.", 1);

    user.write(".agents/weather.txt", "Clear skies at last.");
    let changed = &user.resume(harness, "third-prompt", [])[0];
    assert_briefed(changed, &briefing);
    changed.assert_count("Clear skies at last.", 1);

    // A compaction builds the briefing anew, and the context that it dropped is sent again.
    compact(&user, harness);
    let compacted = user.resume(harness, "fourth-prompt", []).pop().unwrap();
    assert!(!compacted.has("second-prompt") || harness == Harness::Codex, "nothing was compacted");
    for once in ["[signet active]", INSTRUCTIONS, "lighthouse keeper", "USER 229", "Clear skies at last."] {
        compacted.assert_count(once, 1);
    }

    user.write(".agents/SOUL.md", "Speak like a ferry captain.");
    let briefing = user.briefing(harness, &[]);
    assert!(briefing.contains("ferry captain"));
    assert_briefed(&user.start(harness, "another-session", [])[0], &briefing);
}

fn compact(user: &User, harness: Harness) {
    match harness {
        Harness::ClaudeCode => user.resume(harness, "/compact", []),
        Harness::Codex => user.resume(harness, "fill-up", [harness.call("memory_list", json!({})).overflowing()]),
        _ => user.resume(harness, "fill-up", [Step::say("Full.").overflowing()]),
    };
}

pub fn a_subagent_has_one_briefing(harness: Harness) {
    const TASK: &str = "Count the lighthouses.";
    let user = User::new();
    user.write_long_identity();
    user.install();
    let expected = match harness {
        Harness::ClaudeCode | Harness::Codex => user.briefing(harness, &[]),
        _ => user.briefing(harness, &["--role", "worker"]),
    };

    user.model.script([harness.delegate(TASK)]);
    user.model.hold_until(|request| Harness::is_subagent(request, TASK));
    let requests = user.turn(harness, "delegate-this", false);
    let subagent = requests.iter().find(|request| Harness::is_subagent(request, TASK)).unwrap();
    subagent.assert_briefed(&expected);
    subagent.assert_count(INSTRUCTIONS, 1);
    requests.iter().for_each(|request| request.assert_count("[signet active]", 1));
}
