//! An import asks first, and brings back nothing that the user chose not to have stored.

use std::process::Stdio;

use insta::assert_snapshot;
use serde_json::json;

use super::{DECEMBER, lines};
use crate::memory::eventually;
use crate::memory::transcript::Claude;
use crate::support::{SIGNET, Sandbox, tree};

impl Sandbox {
    /// Puts the stand-in's transcript where Claude Code keeps it.
    fn keep_transcript(&self, claude: &Claude) {
        let first = lines([json!({"type": "system", "cwd": *claude.cwd.borrow()})]);
        let rows = first + &fs_err::read_to_string(&claude.file).unwrap();
        self.write(&format!(".claude/projects/p/{}.jsonl", claude.id), rows);
    }

    /// Runs an import on a terminal, at which `answers` are typed.
    fn import_answering(&self, options: &str, answers: &str) -> String {
        let mut script = std::process::Command::new("script");
        script
            .args(["-qec", &format!("\"$SIGNET\" session import {options}"), "/dev/null"])
            .current_dir(&self.home);
        script
            .env_clear()
            .envs(self.command(&[]).get_envs().filter_map(|(name, value)| Some((name, value?))));
        script.env("SIGNET", SIGNET);
        self.finish(script, answers).success()
    }
}

#[test]
fn a_dry_run_counts_and_nothing_is_written_without_consent() {
    let sandbox = Sandbox::new();
    sandbox.claude_session("code/app", "a", DECEMBER, &["One"]);
    sandbox.claude_session("code/app/src", "b", DECEMBER, &["Two"]);
    sandbox.claude_session("notes", "c", DECEMBER, &["Three"]);
    sandbox.write(
        ".codex/sessions/d.jsonl",
        sandbox.codex_rollout("code/app", "d", json!({}), DECEMBER, &["Four"]),
    );
    let before = tree(&sandbox.home, &[]);
    assert_snapshot!(sandbox.run(&["session", "import", "--dry-run", "--yes"]), @"
    exit: 0
    --- stdout
    HARNESS      PROJECT     SESSIONS  MEMORIES
    claude-code  ~/code/app  2         0
    claude-code  ~/notes     1         0
    codex        ~/code/app  1         0
    --- stderr
    With an import, the notes that Claude Code keeps by itself reach the other harnesses too, and follow its edits.
    That was a dry run: nothing was written.
    ");
    assert_snapshot!(sandbox.run(&["session", "import", "codex"]), @"
    exit: 1
    --- stdout
    HARNESS  PROJECT     SESSIONS  MEMORIES
    codex    ~/code/app  1         0
    --- stderr
    error: nothing was changed, since that needs your consent
    hint: answer at a terminal, or add `--yes`
    ");
    assert_eq!(tree(&sandbox.home, &[]), before);

    assert!(
        sandbox
            .run(&["install", "claude-code", "--offline"])
            .stderr
            .contains("`signet session import` does it later")
    );
    assert_eq!(sandbox.all_sessions(), "");
    let install = sandbox.run(&["install", "claude-code", "--offline", "--yes"]);
    assert!(
        install.stdout.contains("~/code/app  2") && install.stderr.contains("Imported 3 sessions"),
        "{install}"
    );
    assert_eq!(sandbox.all_sessions(), "a: One\nb: Two\nc: Three");
}

#[test]
fn the_settings_of_capture_hold() {
    let sandbox = Sandbox::new();
    sandbox.claude_session("code/app", "recent", "2026-12-30T10:00", &["The key is AKIAIOSFODNN7EXAMPLQ"]);
    sandbox.claude_session("code/app", "older", DECEMBER, &["Older"]);
    sandbox.claude_session("code/app", "oldest", "2026-01-01T10:00", &["Oldest"]);
    sandbox.claude_session("client/site", "excluded", "2026-12-30T10:00", &["Excluded"]);
    let rows = [("code/app", "2026-12-30T10:00"), ("client", "2026-12-30T10:01")];
    let rows =
        rows.iter().flat_map(|(folder, minute)| sandbox.claude_rows(folder, "moved", minute, &["Excluded"]));
    sandbox.write(".claude/projects/p/moved.jsonl", lines(rows));

    for settings in ["capture: {enabled: false}", "capture: {exclude: ~/client"] {
        sandbox.write(".agents/agent.yaml", settings);
        assert_eq!(sandbox.run(&["session", "import", "--yes"]).status, Some(1));
        sandbox.run(&["install", "claude-code", "--offline", "--yes"]);
        assert!(!sandbox.path(".agents/sessions").exists());
    }
    sandbox.write(".agents/agent.yaml", "capture: {exclude: [~/client], keepDays: 90}");
    sandbox.import_history(&["--since", "2026-12-15"]);
    assert_snapshot!(sandbox.all_sessions(), @"recent: The key is [REDACTED]");
    sandbox.import_history(&[]);
    assert_snapshot!(sandbox.all_sessions(), @"
    older: Older
    recent: The key is [REDACTED]
    ");
}

#[test]
fn what_was_forgotten_or_off_the_record_stays_out() {
    let sandbox = Sandbox::new();
    let [forgotten, bypassed, mixed] = ["forgotten", "bypassed", "mixed"].map(|id| Claude::new(&sandbox, id));
    forgotten.turn("Private");
    sandbox.ok(&["session", "forget", "forgotten"]);
    let mut task = sandbox.claude_rows("code/app", "forgotten", DECEMBER, &["Private task"]);
    task[0]["agentId"] = "a1".into();
    sandbox.write(".claude/projects/p/forgotten/subagents/agent-a1.jsonl", lines(task));
    bypassed.is_bypassed.set(true);
    bypassed.turn("Private too");
    mixed.write("user", "Before install");
    mixed.is_bypassed.set(true);
    mixed.failing_turn("Private, and no hook came after");
    for claude in [&forgotten, &bypassed, &mixed] {
        sandbox.keep_transcript(claude);
    }
    sandbox.import_history(&[]);
    assert_eq!(sandbox.all_sessions(), "mixed: Before install");
}

#[test]
fn what_the_first_release_missed_needs_an_answer_of_its_own() {
    let sandbox = Sandbox::new();
    let first = Claude::new(&sandbox, "first");
    first.now.replace("2026-12-10T10:00:00Z".into());
    first.turn("Captured");
    sandbox.go_back_to_format_1();
    sandbox.claude_session("code/app", "before", DECEMBER, &["Before install"]);
    sandbox.claude_session("code/app", "missed", "2026-12-20T10:00", &["Perhaps private"]);
    let rows = [
        (DECEMBER, "Begun before"),
        ("2026-12-20T10:00", "Perhaps private too"),
        ("2027-01-02T09:45", "After the upgrade"),
    ];
    let rows =
        rows.iter().flat_map(|(minute, text)| sandbox.claude_rows("code/app", "across", minute, &[text]));
    sandbox.write(".claude/projects/p/across.jsonl", lines(rows));

    assert_snapshot!(sandbox.import_history(&[]), @"
    Signet 0.1.0 missed 2 turns while it was installed, perhaps because you were off the record. Only `signet session import` at a terminal asks about those.
    Imported 2 sessions with 3 turns.
    ");
    sandbox.ok(&["install", "claude-code", "--offline", "--yes"]);
    assert!(sandbox.import_answering("--yes", "n\n").contains("0.1.0 missed too?"));
    assert_snapshot!(sandbox.all_sessions(), @"
    across: Begun before | After the upgrade
    before: Before install
    first: Captured | re: Captured
    ");
    sandbox.import_answering("", "y\n");
    assert_snapshot!(sandbox.all_sessions(), @"
    across: Begun before | Perhaps private too | After the upgrade
    before: Before install
    first: Captured | re: Captured
    missed: Perhaps private
    ");
    assert_eq!(sandbox.import_history(&[]), "There is nothing new to import.");
}

#[test]
fn the_newest_come_first_and_a_killed_import_goes_on() {
    let sandbox = Sandbox::new();
    sandbox.remember(&["There is a store"]);
    for minute in 10..60 {
        let request = format!("Turn {minute}");
        sandbox.claude_session(
            "code/app",
            &format!("s{minute}"),
            &format!("2026-12-01T10:{minute}"),
            &[&request, "Yes"],
        );
    }
    let mut command = sandbox.command(&["session", "import", "--yes"]);
    let mut import = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually(|| sandbox.path(".agents/sessions").exists());
    import.kill().unwrap();
    import.wait().unwrap();

    sandbox.import_history(&[]);
    let sql = "SELECT group_concat(key || '=' || turns, ' ' ORDER BY doc) FROM sessions";
    let in_order: String = sandbox.store().query_row(sql, [], |row| row.get(0)).unwrap();
    assert_eq!(in_order, (10..60).rev().map(|minute| format!("s{minute}=2")).collect::<Vec<_>>().join(" "));
}

#[test]
fn what_the_first_release_passed_over_within_a_session_takes_its_place() {
    let sandbox = Sandbox::new();
    let mut rows = sandbox.claude_rows("code/app", "s", "2026-12-10T10:00", &["Tidy up", "", "", "Done."]);
    let capture = |rows: &[serde_json::Value]| {
        let file = sandbox.write(".claude/projects/p/s.jsonl", lines(rows.to_vec()));
        let payload = json!({"session_id": "s", "transcript_path": file, "cwd": sandbox.path("code/app")});
        sandbox.run_with(&["hook", "session-end", "-H", "claude-code"], payload.to_string()).success();
    };
    let refusal = "The user doesn't want to proceed, the user said: Keep the logs";
    rows[1]["message"]["content"] =
        json!([{"type": "tool_use", "id": "c", "name": "Bash", "input": {"command": "rm -r logs"}}]);
    rows[2]["message"]["content"] =
        json!([{"type": "tool_result", "tool_use_id": "c", "is_error": true, "content": refusal}]);
    // That release kept the first and the last, and read to the end.
    capture(&[rows[0].clone(), rows[3].clone()]);
    let as_it_was = "CREATE TABLE kept AS SELECT * FROM captured";
    sandbox.store().execute_batch(as_it_was).unwrap();
    rows[0]["parentUuid"] = "root".into();
    capture(&rows);
    let passed_over = "DELETE FROM captured WHERE fingerprint NOT IN (SELECT fingerprint FROM kept);
        DELETE FROM turns WHERE text LIKE '% logs'; DROP TABLE kept;
        UPDATE sessions SET turns = 2, progress = json_remove(progress, '$.recap', '$.landmarks', '$.steps')";
    sandbox.store().execute_batch(passed_over).unwrap();
    sandbox.go_back_to_format_1();

    assert!(sandbox.import_history(&[]).contains("0.1.0 missed 2 turns"));
    assert_eq!(sandbox.turns("s"), ["Tidy up", "Done."]);
    // The old prompt comes again after this rewind, and must not take it back in its turn.
    rows.extend(sandbox.claude_rows("code/app", "s", "2027-01-02T09:31", &["Start afresh"]));
    rows[4]["parentUuid"] = "root".into();
    capture(&rows);
    sandbox.import_answering("", "y\n");
    assert_eq!(sandbox.turns("s"), ["Tidy up", "rm -r logs", "Keep the logs", "Done.", "Start afresh"]);
    assert_eq!(sandbox.json(&["session", "show", "s", "--json"])["turns"][4]["kind"], "user");
    assert_eq!(sandbox.import_history(&[]), "There is nothing new to import.");
}

#[test]
fn a_forgotten_projects_past_stays_out_even_if_it_was_never_stored() {
    let sandbox = Sandbox::new();
    Claude::new(&sandbox, "live").turn("Captured");
    let backup = sandbox.path("backup.db").display().to_string();
    sandbox.ok(&["store", "backup", &backup]);
    sandbox.claude_session("code/app/src", "before", DECEMBER, &["Never stored"]);
    sandbox.claude_session("code/app", "after", "2027-01-02T09:45", &["A fresh start"]);
    sandbox.claude_session("notes", "other", DECEMBER, &["Of another project"]);
    sandbox.ok(&["project", "forget", ".", "--yes"]);
    sandbox.ok(&["store", "restore", &backup, "--yes"]);
    sandbox.import_history(&[]);
    assert_snapshot!(sandbox.all_sessions(), @"
    after: A fresh start
    other: Of another project
    ");
}
