//! `remember`, `recall` and `memory`.

use std::process::Stdio;

use insta::assert_snapshot;
use serde_json::json;

use super::{NOTHING, column};
use crate::support::Sandbox;

#[test]
fn a_memory_from_storing_to_restoring() {
    let sandbox = Sandbox::new();
    let id = sandbox.remember(&["critical: [release,ci]: Releases are cut on Tuesdays"]);
    let steps: [&[&str]; 9] = [
        &["remember", "releases are  cut on tuesdays."],
        &["remember", "--global", "Likes tea"],
        &["memory", "edit", &id, "--content", "Releases are cut on Thursdays", "--unpin"],
        &["recall", "when is a release cut?"],
        &["memory", "forget", &id],
        &["memory", "list"],
        &["memory", "restore", &id],
        &["memory", "get", &id],
        &["recall", "tuesday"],
    ];
    assert_snapshot!(steps.map(|args| format!("$ {}\n{}", args.join(" "), sandbox.ok(args))).concat());
}

#[test]
fn any_telling_word_finds_a_memory_and_no_query_has_syntax() {
    let sandbox = Sandbox::new();
    let cases = [
        ("We deployed it on Fridays", "how are we deploying the thing?"),
        ("parseHttpRequest is slow", "http"),
        ("Raise MAX_RETRY_COUNT", "maxRetryCount"),
        ("数据库迁移必须可以回滚", "如何迁移"),
        ("本番環境のデプロイは金曜日", "デプロイ"),
        ("서버를 매일 재시작한다", "서버"),
        ("The café is closed", "CAFE"),
        ("Quotes are fine", "\"quotes* AND (NEAR -x: ^'"),
    ];
    sandbox.import(cases.map(|(content, _)| content));
    for (content, query) in cases {
        assert_eq!(sandbox.recalled(&[query]), [content]);
    }
    assert_eq!(sandbox.recalled(&["the \" of"]), NOTHING);
}

#[test]
fn filters_narrow_a_search() {
    let sandbox = Sandbox::new();
    sandbox.remember(&[
        "cache one",
        "-t",
        "a,b",
        "-w",
        "me",
        "-i",
        "0.9",
        "--type",
        "decision",
        "--critical",
    ]);
    sandbox.remember(&["cache two", "-t", "a,bb"]);
    for filter in [
        &["-t", "Decision"][..],
        &["--tags", "b,a"],
        &["--who", "me"],
        &["--pinned"],
        &["--importance-min", "0.8"],
    ] {
        assert_eq!(sandbox.recalled(&[&["cache"], filter].concat()), ["cache one"]);
    }
    assert_eq!(sandbox.recalled(&["cache", "--until", "2027-01-02"]).len(), 2);
    assert_eq!(sandbox.recalled(&["cache", "--since", "2027-01-03"]), NOTHING);
}

#[test]
fn projects_are_apart_and_worktrees_share() {
    let sandbox = Sandbox::new();
    let id = sandbox.remember(&["The zebra service owns billing"]);
    let other = sandbox.repository("elsewhere/app");
    sandbox.write("code/app/.git/worktrees/fix/commondir", "../..");
    sandbox.write("fix/.git", "gitdir: ../code/app/.git/worktrees/fix");
    for (folder, shares) in [(other, false), (sandbox.path("fix"), true)] {
        let project = folder.to_str().unwrap();
        let seen = [
            sandbox.ok(&["prompt", "--project", project]),
            sandbox.ok(&["recall", "zebra", "--project", project]),
            sandbox.ok(&["memory", "list", "--project", project]),
            sandbox.run(&["memory", "get", &id, "--project", project]).stdout,
            sandbox.hook("user-prompt-submit", json!({"cwd": project, "prompt": "zebra billing"})),
        ];
        assert_eq!(seen.map(|text| text.contains("zebra")), [shares; 5]);
        assert_eq!(sandbox.recalled(&["zebra", "--all-projects", "--project", project]).len(), 1);
    }
}

#[test]
fn a_private_memory_is_its_agents_alone() {
    let sandbox = Sandbox::new();
    sandbox
        .run_with(&["memory", "import", "-"], r#"{"content": "zebra", "agent": "scout", "private": true}"#)
        .success();
    assert_eq!(sandbox.recalled(&["zebra", "--all-projects"]), NOTHING);
    assert_eq!(sandbox.recalled(&["zebra", "--agent", "scout"]), ["zebra"]);
    assert!(!sandbox.read(".agents/MEMORY.md").contains("zebra"));
}

#[test]
fn purging_leaves_no_byte_behind() {
    let sandbox = Sandbox::new();
    let id = sandbox.remember(&["--global", "The xylograph is first"]);
    sandbox.hook("session-start", json!({"session_id": "1"}));
    sandbox.ok(&["memory", "edit", &id, "--content", "The xylograph is second"]);
    sandbox.ok(&["memory", "forget", "--purge", &id]);
    assert_eq!(sandbox.files_holding("xylograph"), NOTHING);
}

#[test]
fn export_then_import_loses_nothing() {
    let (from, to) = (Sandbox::new(), Sandbox::new());
    let edited = from.remember(&["--global", "--critical", "-t", "a,b", "First\nof two lines"]);
    from.ok(&["memory", "edit", &edited, "--importance", "0.25"]);
    from.ok(&["memory", "forget", &from.remember(&["--global", "Forgotten"])]);
    let entities = json!([{"name": "Billing", "constraints": ["No floats"]}]);
    from.tools().json("memory_store", json!({"content": "Third", "global": true, "entities": entities}));
    let exported = from.ok(&["memory", "export"]);
    let as_saved_on_windows = format!("\u{feff}{}\r\n", exported.replace('\n', "\r\n"));
    for reply in ["Imported 3; 0 were here already.\n", "Imported 0; 3 were here already.\n"] {
        assert_eq!(to.run_with(&["memory", "import", "-"], as_saved_on_windows.clone()).success(), reply);
    }
    assert_eq!(to.ok(&["memory", "export"]), exported);
}

#[test]
fn a_bad_row_is_named_and_nothing_is_imported() {
    let sandbox = Sandbox::new();
    let too_long = json!({"content": "x".repeat(100_001)}).to_string();
    let rows = [
        "{\"content\": ",
        "[1]",
        r#"{"content": "x", "type": null, "pinned": "yes"}"#,
        "{\"text\": \"x\"}",
        "{\"content\": \"x\", \"importance\": 7}",
        &too_long,
        r#"{"content": "x", "Project": "~/code/app"}"#,
        r#"{"content": "x", "context": "theirs", "pined": true}"#,
        r#"{"content": "x", "createdAt": "2020-01-01T00:00:00Z"}"#,
    ];
    let errors = rows.map(|row| {
        let output =
            sandbox.run_with(&["memory", "import", "-"], format!("{{\"content\": \"fine\"}}\n\n{row}"));
        output.stderr.lines().next().unwrap().to_owned()
    });
    assert_snapshot!(errors.join("\n"));
    assert_eq!(sandbox.ok(&["memory", "export"]), "");
}

#[test]
fn sixteen_writers_lose_nothing() {
    let sandbox = &Sandbox::new();
    std::thread::scope(|scope| {
        for writer in 0..16 {
            scope.spawn(move || {
                (0..5).for_each(|n| drop(sandbox.remember(&["--global", &format!("note {writer} {n}")])))
            });
        }
    });
    assert_eq!(sandbox.recalled(&["note", "--limit", "100"]).len(), 80);
    assert_eq!(sandbox.read(".agents/MEMORY.md").matches("- note").count(), 80);
}

#[test]
fn a_killed_writer_loses_nothing_that_it_acknowledged() {
    let (sandbox, mut acknowledged) = (Sandbox::new(), vec!["note".to_owned()]);
    for n in 0..40 {
        let note = format!("note {n}");
        let mut writer = sandbox.command(&["remember", &note]).stdout(Stdio::piped()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_micros(n * 900));
        writer.kill().unwrap();
        acknowledged.extend(writer.wait_with_output().unwrap().stdout.first().map(|_| note));
    }
    sandbox.remember(&["note"]);
    let found = sandbox.recalled(&["note", "--limit", "100"]);
    assert!(acknowledged.iter().all(|note| found.contains(note)));
    assert_eq!(column(&sandbox.json(&["memory", "list", "--json"]), "id").len(), found.len());
}

#[test]
fn a_store_from_a_newer_version_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.remember(&["first"]);
    let store = sandbox.path(".agents/.signet/signet.db");
    rusqlite::Connection::open(&store).unwrap().pragma_update(None, "user_version", 99).unwrap();
    let before = fs_err::read(&store).unwrap();
    assert!(sandbox.run(&["remember", "second"]).stderr.contains("newer Signet"));
    assert_eq!(fs_err::read(&store).unwrap(), before);
}

#[test]
fn a_saved_copy_of_an_edited_memory_file_keeps_the_edit_but_no_secret_and_nothing_purged() {
    let sandbox = Sandbox::new();
    let id = sandbox.remember(&["--global", "The xylograph is here"]);
    let edit = "The wombat says DB_PASSWORD=hunter2hunter2, or open-sesame!\n";
    sandbox.write(".agents/MEMORY.md", sandbox.read(".agents/MEMORY.md") + edit);
    sandbox.ok(&["memory", "forget", "--purge", &id]);
    assert_eq!(sandbox.files_holding("hunter2"), NOTHING);
    sandbox.run_with(&["secret", "put", "DOOR"], "open-sesame!").success();
    assert_eq!(["xylograph", "open-sesame!"].map(|text| sandbox.files_holding(text)), [NOTHING; 2]);
    assert_eq!(sandbox.files_holding("wombat").len(), 1);
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let sandbox = Sandbox::new();
    fs_err::File::create(sandbox.path("huge.jsonl")).unwrap().set_len((1 << 30) + 1).unwrap();
    let output = sandbox.run(&["memory", "import", "../../huge.jsonl"]);
    assert!(output.status == Some(1) && output.stderr.contains("over the limit of 1 GB"), "{output}");
}
