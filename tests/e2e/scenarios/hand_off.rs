//! The record of work, `signet continue`, `signet session resume` and what `signet run` resumes.

use serde_json::{Value, json};

use crate::rig::gateway::Gateway;
use crate::rig::{Harness, Request, Step, Terminal, User, eventually};

const REQUEST: &str = "Make the uploader retry on timeouts.";
const OPENING: &str = "Carry on with the work that the Signet hand-off describes.";
const HAND_OFF: &str = "<signet-hand-off>";
const CARRIED_ON: &str = "I have picked it up.";

const NEW_BRANCH: &str = "git checkout -b fix-retry";
const COMMIT: &str = "git add retry.txt && git commit -m Retry";
const FAILING: &str = "ls missing-folder";

/// Each harness is left once, and is once continued in and then resumed.
pub fn work_that_meets_the_usage_limit_is_carried_on_in_another_harness(harness: Harness) {
    let next = match harness {
        Harness::ClaudeCode => Harness::Codex,
        Harness::Codex => Harness::ClaudeCode,
        Harness::OpenCode => Harness::OhMyPi,
        Harness::OhMyPi => Harness::OpenClaw,
        Harness::OpenClaw => Harness::OpenCode,
        Harness::Pi => Harness::ClaudeCode,
    };
    carry_on(harness, next);
}

/// For a harness in which the scenario above continues nothing.
pub fn work_of_another_harness_is_carried_on(harness: Harness) {
    carry_on(Harness::ClaudeCode, harness);
}

fn carry_on(harness: Harness, next: Harness) {
    let mut user = User::with_real_clock();
    user.let_git_commit();
    user.turn_on_task_lists();
    if next.is_opencode_2() {
        user.give_opencode_a_port();
    }
    if next == Harness::Codex {
        user.keep_codex_from_its_daemon();
    }
    if harness == Harness::OpenClaw {
        user.move_openclaw_to("~/code/app");
    }
    user.install();
    let _gateway = if harness == Harness::OpenClaw { Some(Gateway::run(&user)) } else { None };

    let first = work_until_the_limit(&user, harness);
    let _gateway = if next == Harness::OpenClaw { Some(start_the_missing_gateway(&user)) } else { None };
    // Some harnesses go on trying.
    user.model.limit(|request| !request.has(OPENING));
    user.model.script([Step::say(CARRIED_ON)]);
    let second = Terminal::run(&user, &["signet", "continue", next.id()]);
    assert_handed_over(harness, &user.model.wait_for(|request| request.has(OPENING)));
    assert!(first.is_running());
    eventually("the reply is captured", || user.files_under(".agents/sessions").contains(CARRIED_ON));

    let (old, new) = (session_in(&user, harness), session_in(&user, next));
    assert_work_is_recorded(harness, &old);
    assert_eq!(turns(&new), [format!("assistant: {CARRIED_ON}")]);
    assert!(!user.files_under(".agents/sessions").contains(OPENING), "{new:#}");
    assert_eq!(old["children"][0]["kind"], "continuation");
    assert_eq!(old["children"][0]["id"], new["node"]["id"]);

    drop((first, second));
    let resumed = Terminal::run(&user, &["signet", "session", "resume", new["node"]["id"].as_str().unwrap()]);
    resumed.wait_for(CARRIED_ON);
    resumed.submit("and-then");
    let request = user.model.wait_for(|request| request.has("and-then"));
    assert!(request.has_message(CARRIED_ON));
    assert_handed_over(harness, &request);
}

fn work_until_the_limit(user: &User, harness: Harness) -> Terminal<'_> {
    let mut script = vec![harness.shell(NEW_BRANCH)];
    script.extend(harness.list_tasks("Write the loop", "Mend the test"));
    script.push(harness.write_file(&user.path("code/app/retry.txt"), "three times"));
    script.extend([harness.shell(COMMIT), harness.shell(FAILING), Step::usage_limit()]);
    user.model.script(script);

    let terminal = Terminal::run(user, &[harness.interface(), harness.leave_to_work()].concat());
    terminal.wait_for(harness.sign_of_readiness());
    terminal.submit(REQUEST);
    user.model.wait_for(|request| request.has(FAILING));
    terminal.wait_for(" limit");
    // These hand a turn over from their own process, and have no file in which to catch up.
    if [Harness::OpenCode, Harness::OpenClaw].contains(&harness) {
        eventually("the plugin hands the turn over", || {
            user.files_under(".agents/sessions").contains(FAILING)
        });
    }
    terminal
}

/// Without one, OpenClaw's interface runs no hook, and so could be given no hand-off.
fn start_the_missing_gateway(user: &User) -> Gateway<'_> {
    let refused = Terminal::run(user, &["signet", "continue", "openclaw"]);
    refused.wait_for("signet run openclaw");
    assert!(refused.screen().contains("gateway"), "{}", refused.screen());
    Gateway::run(user)
}

#[track_caller]
fn assert_handed_over(from: Harness, request: &Request) {
    request.assert_count("[signet active]", 1);
    request.assert_count(HAND_OFF, 1);
    let (_, rest) = request.texts().into_iter().find_map(|text| text.split_once(HAND_OFF)).unwrap();
    let (hand_off, _) = rest.split_once("</signet-hand-off>").unwrap();
    for part in [
        &format!("The last request: {REQUEST}"),
        "Branch: fix-retry",
        "Files edited:\n- retry.txt\n",
        &format!("- failed: {FAILING}"),
        "Ended: cut off",
    ] {
        assert!(hand_off.contains(part), "{part:?} is not in {hand_off}");
    }
    assert_eq!(hand_off.contains("Open tasks:\n- Mend the test\n\n"), has_task_list(from), "{hand_off}");
}

fn has_task_list(harness: Harness) -> bool {
    !harness.list_tasks("", "").is_empty()
}

fn assert_work_is_recorded(harness: Harness, session: &Value) {
    let turns = turns(session);
    assert_eq!(turns.len(), 5, "{turns:#?}");
    assert_eq!(
        turns[..3],
        [&format!("user: {REQUEST}"), &format!("command: {NEW_BRANCH}"), "edit: retry.txt"]
    );
    assert!(turns[3].starts_with(&format!("command: {COMMIT} # committed ")), "{turns:#?}");
    assert_eq!(turns[4], format!("failed command: {FAILING}"));

    if !has_task_list(harness) {
        return;
    }
    let tasks = session["node"]["tasks"].as_array().unwrap();
    let tasks: Value = tasks.iter().map(|task| json!([task["text"], task["done"]])).collect();
    assert_eq!(tasks, json!([["Write the loop", true], ["Mend the test", false]]));
}

fn session_in(user: &User, harness: Harness) -> Value {
    let sessions = user.session(&["list"]);
    let found = sessions.as_array().unwrap().iter().find(|session| session["harness"] == harness.id());
    user.session(&["show", found.unwrap()["id"].as_str().unwrap()])
}

fn turns(session: &Value) -> Vec<String> {
    let line = |turn: &Value| {
        let remark = if turn["failed"] == true { "failed " } else { "" };
        format!("{remark}{}: {}", turn["kind"].as_str().unwrap(), turn["text"].as_str().unwrap())
    };
    session["turns"].as_array().unwrap().iter().map(line).collect()
}

pub fn a_run_passes_on_arguments_and_resumes_no_heartbeat(harness: Harness) {
    const JOB: &str = "Label the new issues.";
    let user = User::with_real_clock();
    user.install();
    let awkward = match harness {
        // It is refused after `resume`.
        Harness::Codex => ["--sandbox", "workspace-write"],
        // It takes any number of values.
        _ => ["--allowedTools", "Read"],
    };
    let run = |options: &[&str], model: &str| {
        user.ok(&[&["signet", "run", harness.id()], options, &["--", "--model", model], &awkward].concat());
        let request = user.model.requests().remove(0);
        assert_eq!(request.body["model"], model);
        request
    };
    user.model.script([Step::say("first-reply")]);
    run(&[REQUEST], "first-model");

    let schedule = json!({"kind": "every", "minutes": 30});
    let job = json!({"name": "triage", "enabled": true, "prompt": JOB, "project": "~/code/app", "schedule": schedule});
    user.write(".agents/heartbeat.json", json!({"harness": harness.id(), "jobs": [job]}).to_string());
    user.model.script([Step::say("heartbeat-reply")]);
    user.ok(&["signet", "heartbeat", "run", "triage"]);
    assert!(user.captured().concat().contains(&"heartbeat-reply".into()));

    let hand_off = user.ok(&["signet", "continue", harness.id(), "--print"]);
    assert!(hand_off.contains(REQUEST) && !hand_off.contains(JOB), "{hand_off}");
    user.model.script([]);
    let resumed = run(&["--resume", "and-then"], "second-model");
    assert!(resumed.has_message("first-reply") && resumed.has("and-then") && !resumed.has("heartbeat-reply"));

    let briefed = &user.start(harness, "carry-on", [])[0];
    assert!(briefed.has(REQUEST) && !briefed.has("heartbeat-reply"));
}
