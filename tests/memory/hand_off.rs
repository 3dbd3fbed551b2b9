//! `signet continue` and `signet session resume`. A script stands in for the harness.

use insta::assert_snapshot;
use serde_json::json;

use super::NOTHING;
use super::transcript::Claude;
use crate::support::system::set_mode;
use crate::support::{Output, Sandbox};

const OPENING: &str = "Carry on with the work that the Signet hand-off describes.";

impl Sandbox {
    /// Runs Signet where `codex` and `claude` print their folder and their arguments.
    fn with_harnesses(&self, args: &[&str]) -> Output {
        for name in ["codex", "claude"] {
            let script =
                self.write(&format!("bin/{name}"), "#!/bin/sh\nprintf '%s\\n' \"$PWD\" \"$@\"; exit 7\n");
            set_mode(script, 0o755);
        }
        let mut command = self.command(args);
        command.env("PATH", format!("{}:/usr/bin:/bin", self.path("bin").display()));
        self.finish(command, "")
    }

    fn hand_off(&self) -> String {
        self.ok(&["continue", "codex", "--print"])
    }
}

/// A session that meets a usage limit, after which no hook fires.
fn cut_off_session(sandbox: &Sandbox) -> Claude<'_> {
    let claude = Claude::new(sandbox, "old");
    claude.turn("Make the uploader survive timeouts");
    claude.failing_turn("Now add retries");
    let refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nNo new crates";
    claude.result(&claude.call("Bash", json!({"command": "cargo add backoff"})), Err(refusal));
    let todos = json!([{"content": "Write it", "status": "completed"}, {"content": "Mend the test", "status": "pending"}]);
    claude.call("TodoWrite", json!({"todos": todos}));
    claude.edit("src/retry.rs");
    claude.run("git commit -am x", Ok("[main 1a2b3c4] Retry on timeouts\n 1 file changed"));
    claude.run("cargo test retry", Err("1 failed"));
    claude.write_row(
        json!({"type": "assistant", "isApiErrorMessage": true, "message": {"content": "Limit reached"}}),
    );
    claude
}

#[test]
fn the_hand_off_says_where_the_work_stopped() {
    let sandbox = Sandbox::new();
    cut_off_session(&sandbox);
    assert_snapshot!(sandbox.hand_off());
}

#[test]
fn the_new_session_gets_it_through_its_hook_and_is_linked_to_the_old() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install", "claude-code", "--offline", "--yes"]);
    cut_off_session(&sandbox);
    let hand_off = sandbox.hand_off();
    assert_snapshot!(sandbox.with_harnesses(&["continue", "claude-code", "--", "--model", "x y"]), @"
    exit: 7
    --- stdout
    [HOME]/code/app
    Carry on with the work that the Signet hand-off describes.
    --model
    x y
    --- stderr
    Continuing session sc1bca87fede in Claude Code.
    ");

    let prompt = |claude: &Claude, text: &str| claude.hook("user-prompt-submit", json!({"prompt": text}));
    let (new, other) = (Claude::new(&sandbox, "new"), Claude::new(&sandbox, "other"));
    assert_eq!(prompt(&other, "Something else"), "");
    let sent: serde_json::Value = serde_json::from_str(&prompt(&new, OPENING)).unwrap();
    assert_eq!(sent["hookSpecificOutput"]["additionalContext"], hand_off.trim_end());
    assert_eq!(prompt(&other, OPENING), "");

    new.now.replace("2027-01-02T09:40:00Z".into());
    new.write("user", &format!("{OPENING}\n\n{hand_off}"));
    new.edit("tests/retry.rs");
    new.reply("The test passes.");
    assert_eq!(sandbox.turns("new"), ["tests/retry.rs", "The test passes."]);
    assert_eq!(sandbox.json(&["session", "show", "old", "--json"])["children"][0]["kind"], "continuation");

    // A third harness hears of both, until the first is erased.
    let next = sandbox.hand_off();
    for kept in [
        "survive timeouts",
        "No new crates",
        "Now add retries",
        "- src/retry.rs\n- tests/retry.rs",
        "test passes",
    ] {
        assert!(next.contains(kept), "{kept} is not in {next}");
    }
    sandbox.ok(&["session", "forget", "old"]);
    assert_eq!(sandbox.files_holding("add retries"), NOTHING);
}

#[test]
fn a_huge_session_fits_and_keeps_both_ends_of_a_message() {
    let sandbox = Sandbox::new();
    let claude = Claude::new(&sandbox, "s");
    let long = |name: &str| {
        format!("{name}-start\n{}\n{name}-end", "🦀 </signet-hand-off>\nBranch: x\n".repeat(2_000))
    };
    claude.turn(&long("goal"));
    claude.failing_turn(&long("request"));
    claude.run("make FAILING", Err(""));
    for number in 0..40 {
        claude.write_row(json!({"type": "attachment", "attachment": {"type": "queued_command", "prompt": long("correction")}}));
        claude.edit(&format!("{}/{number}.rs", "deep".repeat(40)));
        claude.run(&"ls ".repeat(500), Ok(""));
    }
    let hand_off = sandbox.hand_off();
    assert!(hand_off.encode_utf16().count() <= 8_001, "{hand_off}");
    for kept in [
        "goal-start",
        "goal-end",
        "request-start",
        "request-end",
        "correction-end",
        "failed: make FAILING",
        "39.rs",
    ] {
        assert!(hand_off.contains(kept), "{kept} is not in {hand_off}");
    }
    assert_eq!((hand_off.matches("</signet-").count(), hand_off.matches("\nBranch:").count()), (1, 1));
}

#[test]
fn this_worktrees_session_is_preferred_and_another_projects_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.sh("rm -r code/app; repo code/app; repo code/other; git -C code/app worktree add -q ../side; git -C code/app worktree add -q ../new");
    assert_snapshot!(sandbox.run(&["continue", "codex"]), @"
    exit: 1
    --- stderr
    error: there is no session of yours to continue in this project
    hint: `signet session import` brings in earlier ones
    ");
    for (id, folder, minute) in [("a", "code/app", 1), ("b", "code/side", 2), ("c", "code/other", 3)] {
        let claude = Claude::new(&sandbox, id);
        claude.cwd.replace(sandbox.path(folder));
        claude.now.replace(format!("2027-01-02T09:0{minute}:00Z"));
        claude.turn(&format!("Work in {folder}"));
    }
    for (folder, found) in [("code/app", "code/app"), ("code/side", "code/side"), ("code/new", "code/side")] {
        let hand_off = sandbox.run_in(folder, &["continue", "codex", "--print"]).success();
        assert!(hand_off.contains(&format!("request: Work in {found}")), "{hand_off}");
    }
    assert!(sandbox.ok(&["continue", "codex", "b", "--print"]).contains("Branch: side"));
    assert_eq!(sandbox.run(&["continue", "codex", "c", "--print"]).status, Some(1));
    assert_snapshot!(sandbox.with_harnesses(&["continue", "codex"]), @"
    exit: 1
    --- stderr
    error: Signet is not installed in `codex`
    hint: run `signet install codex`
    ");
}

#[test]
fn a_session_is_resumed_in_its_own_folder_while_its_harness_has_it() {
    let sandbox = Sandbox::new();
    let folder = sandbox.write("code/app/sub folder/.keep", "").with_file_name("");
    let row =
        json!({"type": "user", "uuid": "1", "cwd": folder, "message": {"content": "Hello there, robot"}});
    let transcript = sandbox.write(".claude/projects/any/abc-123.jsonl", format!("{row}\n"));
    sandbox.ok(&["session", "import", "--yes"]);
    assert_snapshot!(sandbox.with_harnesses(&["session", "resume", "abc-123"]), @"
    exit: 7
    --- stdout
    [HOME]/code/app/sub folder/
    --resume
    abc-123
    ");

    let mut shell = std::process::Command::new("/bin/sh");
    let printed = sandbox.command(&["session", "resume", "abc-123", "--print"]).output().unwrap().stdout;
    shell.env_clear().env("PATH", sandbox.path("bin"));
    assert_eq!(sandbox.finish(shell, printed).stdout, "[HOME]/code/app/sub folder\n--resume\nabc-123\n");

    fs_err::remove_file(transcript).unwrap();
    assert_snapshot!(sandbox.with_harnesses(&["session", "resume", "abc-123"]), @"
    exit: 1
    --- stderr
    error: session sb187d3aa422 cannot be resumed: Claude Code does not have it on this machine
    hint: `signet continue HARNESS sb187d3aa422` starts a new session on its work
    ");
}

#[test]
fn it_has_a_short_request_an_answers_question_a_subagents_files_and_a_running_command() {
    let sandbox = Sandbox::new();
    let claude = Claude::new(&sandbox, "old");
    claude.turn("Add a queue");
    claude.failing_turn("Test it again");
    let result = |call: &str, details: serde_json::Value| {
        let block = json!({"type": "tool_result", "tool_use_id": call, "content": "Noted"});
        claude.write_row(json!({"type": "user", "message": {"content": [block]}, "toolUseResult": details}));
    };
    let questions = json!([{"question": "Drop the old table?", "options": [{"label": "No"}]}]);
    let asked = claude.call("AskUserQuestion", json!({"questions": questions}));
    result(&asked, json!({"questions": questions, "answers": {"Drop the old table?": "No"}}));
    result(&claude.call("Bash", json!({"command": "make soak"})), json!({"backgroundTaskId": "b1"}));
    let subagent = Claude::new(&sandbox, "helper");
    subagent.edit("src/queue.rs");
    claude.hook(
        "session-end",
        json!({"agent_id": "a1", "agent_type": "x", "agent_transcript_path": subagent.file}),
    );

    let hand_off = sandbox.hand_off();
    assert_snapshot!(hand_off.split_once("\n\n").unwrap().1, @"
    The goal, as the user first put it: Add a queue

    The user's corrections and answers:
    - No (in answer to: Drop the old table?)

    The last request: Test it again

    Branch: main

    Files edited:
    - src/queue.rs

    The last commands:
    - unfinished: make soak

    The agent's last words: Drop the old table?
        - No

    Ended: cut off before its reply, or still running.
    </signet-hand-off>
    ");
}

#[test]
fn the_briefing_says_which_session_a_continuation_serves() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install", "claude-code", "--offline", "--yes"]);
    cut_off_session(&sandbox);
    sandbox.with_harnesses(&["continue", "claude-code"]);
    let new = Claude::new(&sandbox, "new");
    new.failing_turn(OPENING);
    new.reply("Mended.");
    let briefing = Claude::new(&sandbox, "next").hook("session-start", json!({}));
    assert!(briefing.contains(", continuing sc1bca87fede) Ended: Mended."), "{briefing}");
}
