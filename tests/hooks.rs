//! What every harness's hook does: freezing, contexts, `AGENTS.md`, and never getting in the way.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::Sandbox;

fn start(sandbox: &Sandbox, session: &str) -> String {
    sandbox.hook("session-start", json!({"session_id": session}))
}

#[test]
fn a_session_keeps_its_briefing_until_it_is_compacted() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/SOUL.md", "First.");
    let first = start(&sandbox, "one");
    assert_eq!(format!("{first}\n"), sandbox.ok(&["prompt"]));

    sandbox.write(".agents/SOUL.md", "Second.");
    assert_eq!(start(&sandbox, "one"), first);
    assert!(start(&sandbox, "two").contains("Second."));
    assert!(sandbox.hook("session-start", json!({"session_id": "one", "role": "guest"})).contains("Second."));
    assert_eq!(start(&sandbox, "one"), first);

    sandbox.hook("compaction-complete", json!({"session_id": "one"}));
    assert!(start(&sandbox, "one").contains("Second."));
}

#[test]
fn a_context_is_sent_when_it_is_news() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/agent.yaml", "prompt: {contexts: [{name: branch, command: [cat, branch]}]}");
    let prompt = |branch: &str| {
        sandbox.write("code/app/branch", branch);
        sandbox.hook("user-prompt-submit", json!({"session_id": "s", "prompt": "go on"}))
    };
    insta::assert_snapshot!(prompt("trunk\n"), @r"
    <signet-context>
    The runtime context as of this prompt. It replaces any earlier one.

    branch: trunk
    </signet-context>
    ");
    assert!(!start(&sandbox, "s").contains("trunk"));
    assert_eq!(prompt("trunk\n"), "");
    assert!(prompt("fix").contains("branch: fix"));
    sandbox.hook("compaction-complete", json!({"session_id": "s"}));
    assert!(prompt("fix").contains("branch: fix"));
    assert!(prompt("").contains("no runtime context"));
    assert_eq!(prompt(""), "");

    let guest = json!({"session_id": "s", "prompt": "hi", "role": "guest"});
    assert!(prompt("private").contains("private") && sandbox.hook("user-prompt-submit", guest).is_empty());
    sandbox.write("off.yaml", "prompt: {scopes: {harness: {opencode: {runtimeContext: false}}}}");
    let contexts = |harness| {
        sandbox.json(&["prompt", "--json", "--patch", "~/off.yaml", "-H", harness])["contexts"].take()
    };
    assert_eq!((contexts("opencode"), &contexts("codex")[0]["text"]), (json!([]), &json!("private")));
}

#[test]
fn agents_md_is_sent_only_where_the_harness_does_not_read_it() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/AGENTS.md", "Run the {{tests}}.\r\n");
    sandbox.ok(&["install", "opencode", "--offline"]);
    let briefing = start(&sandbox, "s");
    assert!(!briefing.contains("Run the"));

    fs_err::remove_file(sandbox.path(".config/opencode/AGENTS.md")).unwrap();
    sandbox.write(".config/opencode/AGENTS.md", "My own.");
    let expected =
        format!("{briefing}\n\n<signet-instructions>\nRun the {{{{tests}}}}.\n</signet-instructions>");
    assert_eq!(start(&sandbox, "s"), expected);
    assert!(!sandbox.hook("session-start", json!({"role": "guest"})).contains("Run the"));
}

#[test]
fn a_capped_route_drops_whole_sections_and_says_so() {
    let sandbox = Sandbox::new();
    for (name, count) in [("SOUL", 130), ("IDENTITY", 60), ("USER", 190), ("AGENTS", 90)] {
        sandbox.write(
            &format!(".agents/{name}.md"),
            format!("{name} 😀😀 and some plain words\n").repeat(count),
        );
    }
    let output = sandbox.run_with(&["hook", "session-start", "-H", "claude-code"], "{}").success();
    let output: Value = serde_json::from_str(&output).unwrap();
    let text = output["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
    assert!(text.replace("[HOME]", sandbox.home.to_str().unwrap()).encode_utf16().count() <= 10_000);
    assert_eq!(["SOUL 😀", "USER 😀", "AGENTS 😀"].map(|line| text.matches(line).count()), [130, 0, 90]);
    assert!(text.contains("user (~/.agents/USER.md)"), "{text}");
}

#[test]
fn bad_calls_exit_zero_and_deliver_what_they_can() {
    let sandbox = Sandbox::new();
    let start = ["hook", "session-start", "-H", "opencode"];
    let deep = "[".repeat(100_000);
    for stdin in [
        "",
        "not json",
        "[1]",
        "{\"session_id\": 5, \"cwd\": []}",
        "{\"cwd\": \"/no/such\"}",
        "\u{feff}{}",
        &deep,
    ] {
        assert!(sandbox.run_with(&start, stdin).success().starts_with("[signet active]"), "{stdin:.20}");
    }
    let with_old_flags =
        [&["--path", "~/.agents"], &start[..], &["--codex-json", "--context", "x", "--new=1"]].concat();
    assert!(sandbox.ok(&with_old_flags).starts_with("[signet active]"));
    for args in [
        &["hook"][..],
        &["hook", "synthesis", "-H", "codex"],
        &["hook", "session-start", "-H", "nobody"],
        &["hook", "-H"],
    ] {
        assert_eq!(sandbox.run(args).to_string(), "exit: 0\n", "{args:?}");
    }
    for (variable, value, briefs) in
        [("SIGNET_BYPASS", "1", false), ("SIGNET_NO_HOOKS", "1", false), ("SIGNET_NOW", "soon", true)]
    {
        let mut command = sandbox.command(&start);
        command.env(variable, value);
        assert_eq!(!sandbox.finish(command, "{}").success().is_empty(), briefs, "{variable}");
    }
}

#[test]
fn the_old_flags_keep_their_meaning() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/agent.yaml", "prompt: {persona: '{{agent}} in {{project}}'}");
    sandbox.repository("code/other");
    let persona = |project| {
        let answer = sandbox.json(&[
            "hook",
            "session-start",
            "--harness=codex",
            "--json",
            "--agent-id",
            "scout",
            "--project",
            project,
        ]);
        answer["inject"].as_str().unwrap().lines().find(|line| line.starts_with("scout")).unwrap().to_owned()
    };
    assert_eq!(
        [persona("../other"), persona("")],
        ["scout in [HOME]/code/other", "scout in [HOME]/code/app"]
    );
}

#[test]
fn a_stdin_left_open_does_not_hold_the_hook() {
    let sandbox = Sandbox::new();
    for sent in ["", "{\"session_id\": \"s\"}", "{\"half"] {
        let mut command = sandbox.command(&["hook", "session-start", "-H", "opencode"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut still_open = child.stdin.take().unwrap();
        still_open.write_all(sent.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stdout.starts_with(b"[signet active]"), "{sent}");
    }
}

#[test]
fn a_locked_or_corrupt_store_costs_only_what_is_in_it() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/SOUL.md", "Still here.");
    start(&sandbox, "earlier");
    let store = sandbox.path(".agents/.signet/signet.db");
    let other = rusqlite::Connection::open(&store).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(format!("{}\n", start(&sandbox, "while writing")), sandbox.ok(&["prompt"]));

    let is_delivered_with_a_notice = |session| {
        let briefing = start(&sandbox, session);
        assert!(
            briefing.contains("Still here.") && briefing.matches("`signet doctor`").count() == 1,
            "{briefing}"
        );
        assert_eq!(
            sandbox.hook("user-prompt-submit", json!({"session_id": session, "prompt": "the parser"})),
            ""
        );
        assert_eq!(sandbox.hook("session-end", json!({"session_id": session})), "");
    };
    other.execute_batch("ROLLBACK; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE").unwrap();
    is_delivered_with_a_notice("while locked");
    drop(other);
    fs_err::write(&store, "not a database, ".repeat(500)).unwrap();
    is_delivered_with_a_notice("corrupt");
}

#[test]
fn only_recent_sessions_are_remembered() {
    let sandbox = Sandbox::new();
    start(&sandbox, "old");
    let store = rusqlite::Connection::open(sandbox.path(".agents/.signet/signet.db")).unwrap();
    store
        .execute(
            "INSERT INTO live_sessions (id, harness, session, role, project, cwd, agent, state)
            VALUES (1099, 'codex', 'recent', 'lead', '', '', NULL, '{}')",
            [],
        )
        .unwrap();
    start(&sandbox, "new");
    let count = |table| {
        store.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get::<_, u32>(0)).unwrap()
    };
    assert_eq!((count("live_sessions"), count("frozen_briefings")), (2, 1));
}
