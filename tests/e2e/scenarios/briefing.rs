//! The briefing, `AGENTS.md` and the runtime context each arrive whole and once.

use serde_json::json;

use crate::rig::gateway::Gateway;
use crate::rig::{Harness, INSTRUCTIONS, Request, Step, Terminal, User};

const TASK: &str = "Count the lighthouses.";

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

    let first = &user.start(harness, "first-prompt", [Step::say("first-reply")])[0];
    assert_briefed(first, &briefing);
    first.assert_count("Drizzle since dawn.", 1);

    // An edit does not reach a running session, and a context that is unchanged is not repeated.
    user.write(".agents/SOUL.md", "Speak like a lighthouse keeper.");
    let resumed = &user.resume(harness, "second-prompt", [])[0];
    assert!(resumed.has("first-reply"));
    assert_briefed(resumed, &briefing);
    resumed.assert_count("Drizzle since dawn.", 1);

    user.write(".agents/weather.txt", "Clear skies at last.");
    let changed = &user.resume(harness, "third-prompt", [])[0];
    assert_briefed(changed, &briefing);
    changed.assert_count("Clear skies at last.", 1);

    // A compaction builds the briefing anew, and the context that it dropped is sent again.
    let overflow = match harness {
        Harness::ClaudeCode | Harness::Codex => harness.call("memory_list", json!({})),
        _ if harness.is_opencode_2() => harness.call("memory_list", json!({})),
        _ => Step::say("Full."),
    };
    let mid_turn = user.resume(harness, "fill-up", [overflow.overflowing()]);
    mid_turn.last().unwrap().assert_count("[signet active]", 1);
    if harness == Harness::ClaudeCode {
        // In the middle of a turn, Claude Code puts back the text that the turn began with.
        user.resume(harness, "/compact", []);
    }
    let compacted = user.resume(harness, "fourth-prompt", []).pop().unwrap();
    // OpenClaw's summary quotes the last few turns.
    assert!(
        !compacted.has_message("first-reply") || compacted.has("was compacted into"),
        "nothing was compacted"
    );
    for once in ["[signet active]", INSTRUCTIONS, "lighthouse keeper", "USER 229", "Clear skies at last."] {
        compacted.assert_count(once, 1);
    }

    user.write(".agents/SOUL.md", "Speak like a ferry captain.");
    let briefing = user.briefing(harness, &[]);
    assert!(briefing.contains("ferry captain"));
    assert_briefed(&user.start(harness, "another-session", [])[0], &briefing);
}

pub fn a_session_from_before_install_is_briefed_once(harness: Harness) {
    let user = User::new();
    user.write_long_identity();
    user.start(harness, "first-prompt", [Step::say("first-reply")])[0].assert_count("[signet active]", 0);
    user.install();
    let briefing = user.briefing(harness, &[]);
    let assert_resumes_briefed = |prompt: &str| {
        let request = &user.resume(harness, prompt, [])[0];
        assert!(request.has_message("first-reply"));
        request.assert_briefed(&briefing);
        request.assert_count(INSTRUCTIONS, 1);
    };
    assert_resumes_briefed("second-prompt");
    assert_resumes_briefed("third-prompt");

    // With a store that knows nothing of the session, its history alone shows that it was briefed.
    fs_err::remove_dir_all(user.path(".agents/.signet")).unwrap();
    assert_resumes_briefed("fourth-prompt");
}

/// The start hook that follows the compaction and the prompt's hook both find the session unbriefed.
pub fn a_session_from_before_install_that_compacts_on_resume_is_briefed_once(harness: Harness) {
    let user = User::new();
    user.start(harness, "first-prompt", [Step::say("first-reply").overflowing()]);
    user.install();
    let compacted = user.resume(harness, "second-prompt", []).pop().unwrap();
    assert!(!compacted.has_message("first-reply"), "nothing was compacted");
    compacted.assert_count("[signet active]", 1);
    compacted.assert_count(INSTRUCTIONS, 1);
}

pub fn a_subagent_has_one_briefing(harness: Harness) {
    let user = User::new();
    user.write_long_identity();
    user.install();
    let expected = match harness {
        Harness::ClaudeCode | Harness::Codex => user.briefing(harness, &[]),
        _ => user.briefing(harness, &["--role", "worker"]),
    };

    let subagent = delegate(&user, harness, harness.delegate(TASK));
    subagent.assert_briefed(&expected);
    // oh-my-pi keeps every `AGENTS.md` from its subagents, by design.
    subagent.assert_count(INSTRUCTIONS, usize::from(harness != Harness::OhMyPi));
}

pub fn a_subagent_with_no_history_is_briefed_as_a_worker(harness: Harness) {
    let user = User::new();
    user.write_long_identity();
    user.install();
    let briefing = user.briefing(harness, &["--role", "worker"]);
    let args = json!({"task_name": "help", "message": TASK, "fork_turns": "none"});
    delegate(&user, harness, Step::call("collaboration.spawn_agent", args)).assert_briefed(&briefing);
}

/// The subagent's first request.
fn delegate(user: &User, harness: Harness, call: Step) -> Request {
    user.model.script([call]);
    user.model.hold_until(move |request| harness.is_subagent(request, TASK));
    let requests = user.turn(harness, "delegate-this", false);
    requests.iter().for_each(|request| request.assert_count("[signet active]", 1));
    requests.into_iter().find(|request| harness.is_subagent(request, TASK)).unwrap()
}

pub fn the_command_hook_stands_in_for_the_module(harness: Harness) {
    let user = User::new();
    user.write_long_identity();
    user.install();
    user.write(".claude/skills/signet-briefing/hooks/register.js", "not JavaScript");

    let subagent = delegate(&user, harness, harness.delegate(TASK));
    subagent.assert_count("SOUL 000", 0);
    // Over its cap, Claude Code would send a preview that ends before these.
    let resumed = &user.resume(harness, "second-prompt", [])[0];
    for once in ["[signet active]", "SOUL 054", "`signet prompt", INSTRUCTIONS] {
        resumed.assert_count(once, 1);
    }
    resumed.assert_count("<persisted-output>", 0);
}

pub fn the_terminal_interface_is_briefed_and_captured(harness: Harness) {
    let user = User::new();
    let _gateway = if harness == Harness::OpenClaw { Some(Gateway::start(&user)) } else { None };
    user.install();
    user.model.script([Step::say("first-reply")]);
    let terminal = Terminal::open(&user, harness);
    terminal.submit("first-prompt");
    user.model.wait_for(|request| request.has("first-prompt")).assert_count("[signet active]", 1);
    terminal.wait_for("first-reply");
    crate::rig::eventually("the turn is captured", || user.captured() == [["first-prompt", "first-reply"]]);
    crate::rig::eventually("the turn is closed", || {
        user.files_under(".agents/.signet/open-turns").is_empty()
    });
    if harness == Harness::OpenClaw {
        return;
    }

    // What is recalled is told to the user in a line that the model never gets, not even with a later prompt.
    user.ok(&["signet", "remember", "Deployments to the kestrel cluster need the canary flag."]);
    user.model.script([Step::say("second-reply")]);
    terminal.submit("Which flag do deployments to the kestrel cluster need?");
    // OpenCode 2 lets no plugin of its server show anything.
    if !harness.is_opencode_2() {
        terminal.wait_for("Signet recalled");
    }
    terminal.wait_for("second-reply");
    terminal.submit("third-prompt");
    let request = user.model.wait_for(|request| request.has("third-prompt"));
    request.assert_count("canary flag", 1);
    request.assert_count("Signet recalled", 0);
}
