//! A memory stays where it belongs when it is replaced, exported or imported.

use serde_json::{Value, json};

use super::{Mcp, column};
use crate::support::Sandbox;

fn seen_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let folder = sandbox.repository(folder);
    let mut seen = column(
        &sandbox.json(&["memory", "list", "--json", "--project", folder.to_str().unwrap()]),
        "content",
    );
    seen.sort();
    seen
}

#[test]
fn a_replacement_inherits_the_scope_unless_it_names_one() {
    for (global, here, elsewhere) in
        [(Value::Null, &["new"][..], ["new"]), (json!(false), &["new", "old"], ["old"])]
    {
        let sandbox = Sandbox::new();
        let old = sandbox.remember(&["--global", "old"]);
        sandbox.tools().json("memory_store", json!({"content": "new", "supersedes": old, "global": global}));
        assert_eq!(seen_in(&sandbox, "code/app"), here);
        assert_eq!(seen_in(&sandbox, "code/other"), elsewhere);
    }
}

#[test]
fn a_private_memorys_replacement_is_private_and_a_bad_one_changes_nothing() {
    let sandbox = Sandbox::new();
    let row = json!({"id": "mine", "content": "old", "agent": "scout", "private": true});
    sandbox.run_with(&["memory", "import", "-"], row.to_string()).success();
    let mut command = sandbox.command(&["mcp"]);
    command.env("SIGNET_AGENT_ID", "scout");
    let mut tools = Mcp::start(command);
    assert!(
        tools
            .call("memory_store", json!({"content": "bad", "supersedes": "mine", "importance": 7}))
            .starts_with("error")
    );
    assert_eq!(sandbox.live_memories(), ["old"]);
    tools.json("memory_store", json!({"content": "new", "supersedes": "mine"}));
    assert_eq!((sandbox.live_memories(), seen_in(&sandbox, "code/app")), (vec!["new".into()], vec![]));
}

#[test]
fn export_and_import_keep_to_the_project_that_is_named() {
    let sandbox = Sandbox::new();
    sandbox.repository("code/other");
    sandbox.remember(&["here"]);
    sandbox.remember(&["--global", "everywhere"]);
    sandbox
        .run_with(&["memory", "import", "-", "--project", "../other"], r#"{"content": "there"}"#)
        .success();
    assert_eq!(seen_in(&sandbox, "code/app"), ["everywhere", "here"]);
    assert_eq!(sandbox.json(&["memory", "export", "--project", "../other"])["content"], "there");
}

#[test]
fn a_list_of_tags_may_come_as_text() {
    let sandbox = Sandbox::new();
    let mut tools = sandbox.tools();
    for tags in [r#"["ops","ci"]"#, "['ops', 'ci']", "[ops, ci]", "ops, ci"] {
        assert_eq!(
            tools.json("memory_store", json!({"content": tags, "tags": tags}))["tags"],
            json!(["ops", "ci"])
        );
        assert_eq!(
            sandbox.json(&["remember", "--json", "--global", "--tags", tags, tags])["tags"],
            json!(["ops", "ci"])
        );
    }
}

#[test]
fn remember_says_when_it_redacted() {
    let sandbox = Sandbox::new();
    let text = format!("The token is ghp_{}", "a1B2".repeat(9));
    assert!(sandbox.run(&["remember", &text]).stderr.contains("was redacted"));
    assert!(sandbox.tools().json("memory_store", json!({"content": text}))["redacted"].is_string());
    assert!(!sandbox.run(&["remember", "It prints [REDACTED] there"]).stderr.contains("was redacted"));
}

#[test]
fn a_search_narrowed_by_date_or_harness_finds_only_those_turns() {
    let sandbox = Sandbox::new();
    for (session, harness, at) in
        [("a", "opencode", 1_790_000_000_000_i64), ("b", "openclaw", 1_798_000_000_000)]
    {
        let said = json!([{"by": "user", "text": format!("kafka {session}1"), "at": at}, {"by": "user", "text": format!("kafka {session}2"), "at": at + 200_000_000}]);
        sandbox
            .run_with(
                &["hook", "session-end", "-H", harness],
                json!({"session_id": session, "said": said}).to_string(),
            )
            .success();
    }
    let found = |narrowing: &[&str]| {
        let mut found = sandbox.recalled(&[&["kafka"], narrowing].concat());
        found.sort();
        found.join(", ").replace("kafka ", "")
    };
    assert_eq!(found(&["--since", "2026-12-24"]), "b2");
    assert_eq!(found(&["--until", "2026-12-24"]), "a1, a2, b1");
    assert_eq!(found(&["--who", "OpenCode"]), "a1, a2");
    assert_eq!(found(&["--since", "2027-01-01"]), "");
}
