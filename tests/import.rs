//! Taking over the TypeScript Signet's memories, graph, sessions and secrets.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::old_signet::OLD_SECRET;
use crate::support::system::set_mode;
use crate::support::{Mcp, Sandbox, tree};

const INSTALL: [&str; 3] = ["install", "opencode", "--offline"];

fn old_workspace() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.old_workspace();
    sandbox
}

fn counts(stdout: &str) -> String {
    stdout.lines().filter_map(|line| line.strip_prefix("import  ")).collect::<Vec<_>>().join("\n")
}

fn recalled(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    let hits = sandbox.json(&[&["recall", "--json"], args].concat());
    hits.as_array().unwrap().iter().map(|hit| hit["content"].as_str().unwrap().into()).collect()
}

#[test]
fn all_that_was_live_is_taken_and_the_old_files_stay_as_they_were() {
    let sandbox = old_workspace();
    let everything = tree(&sandbox.home, &[]);
    let old_files = || ["memory", ".secrets"].map(|folder| tree(&sandbox.path(".agents").join(folder), &[]));
    let before = old_files();
    assert!(counts(&sandbox.ok(&[&INSTALL[..], &["--dry-run"]].concat())).contains("secrets: 1 taken"));
    assert_eq!(tree(&sandbox.home, &[]), everything);

    let output = sandbox.run(&INSTALL);
    assert!(output.stderr.contains("enter it again with `signet secret put ELSEWHERE`"), "{output}");
    assert_snapshot!(format!("{}\n\n{}", counts(&output.success()), sandbox.ok(&["memory", "export"])));
    assert_eq!(old_files(), before);
    let is_the_secret = format!("test \"$API_KEY\" = {OLD_SECRET}");
    sandbox.ok(&["secret", "exec", "--secret", "API_KEY", "--", "sh", "-c", &is_the_secret]);
    let ours = tree(&sandbox.home, &[".agents/memory"]);
    assert_eq!(ours.iter().find(|(_, content)| content.contains(OLD_SECRET)).map(|(path, _)| path), None);

    assert!(sandbox.read(".agents/MEMORY.md").contains("Never force-push"));
    assert!(
        sandbox
            .read(".agents/.signet/backups/20270102T093000Z-01-migration/.agents/MEMORY.md")
            .contains("Stale.")
    );
    assert_eq!(
        tree(&sandbox.path(".agents/skills"), &[]).into_keys().collect::<Vec<_>>(),
        ["onboarding", "onboarding/SKILL.md"]
    );
    assert_eq!(sandbox.run(&["doctor"]).status, Some(0));
}

#[test]
fn the_graph_and_the_sessions_keep_their_links_and_their_projects() {
    let sandbox = old_workspace();
    sandbox.ok(&INSTALL);
    let mut server = Mcp::start(sandbox.command(&["mcp"]));
    let answers =
        [("entity_expand", json!({"entity_name": "tally"})), ("session_expand", json!({"id": "retries"}))];
    let answers = answers.map(|(tool, arguments)| format!("{:#}", server.json(tool, arguments)));
    assert_snapshot!(sandbox.portable(&answers.join("\n")));
    assert!(
        !server.json("entity_expand", json!({"entity_name": "Postgres"})).to_string().contains("Kestrel")
    );
    assert_eq!(recalled(&sandbox, &["kestrel typeface diary"]), [""; 0]);
    assert_eq!(recalled(&sandbox, &["kestrel typeface diary", "--all-projects"]).len(), 2);
}

#[test]
fn another_install_takes_only_what_is_new_and_brings_nothing_back() {
    let sandbox = old_workspace();
    sandbox.ok(&INSTALL);
    let installed = tree(&sandbox.home, &[".agents/.signet/signet.db-shm"]);
    sandbox.ok(&INSTALL);
    assert_eq!(tree(&sandbox.home, &[".agents/.signet/signet.db-shm"]), installed);

    sandbox.ok(&["memory", "forget", "m-app"]);
    sandbox.ok(&["memory", "forget", "m-pinned", "--purge"]);
    sandbox.ok(&["session", "forget", "retries"]);
    sandbox.ok(&["secret", "delete", "API_KEY"]);
    sandbox.old_store(
        ".agents/memory/memories.db",
        "INSERT INTO memories (id, content) VALUES ('m-new', 'Invoices are new')",
    );
    assert!(sandbox.ok(&["doctor"]).contains("has not been imported"));
    assert!(counts(&sandbox.ok(&INSTALL)).starts_with("memories: 1 taken"));
    assert_eq!(recalled(&sandbox, &["invoices force-push retries"]), ["Invoices are new"]);
    assert_eq!(sandbox.ok(&["secret", "list"]), "");
}

#[test]
fn the_later_layout_has_agents_visibility_and_transcripts_in_files() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/workspace-layout.json", r#"{"version": 2, "overrides": {"transcripts": "logs"}}"#);
    sandbox.old_store(
        ".agents/data/signet.db",
        r#"CREATE TABLE memories (id, content, tags, agent_id, visibility, superseded_by);
        INSERT INTO memories VALUES (1, 'Shared otter', '["a", "b"]', 'scout', 'global', NULL),
            (2, 'Scout''s otter', NULL, 'scout', 'private', NULL), (3, 'Own otter', NULL, 'default', 'private', NULL),
            (4, 'Archived otter', NULL, 'default', 'archived', NULL), (5, 'Superseded otter', NULL, 'default', 'global', 1);
        CREATE TABLE session_transcripts (session_key, harness, project, content, created_at);
        INSERT INTO session_transcripts VALUES ('a', 'codex', 'APP', 'user: A heron in a table', '2026-12-01 09:00:00');"#,
    );
    let app = sandbox.path("code/app");
    let line = |key, role, content| json!({"session_key": key, "harness": "opencode", "project": app, "role": role, "content": content, "captured_at": "2026-12-02T09:00:00Z"});
    let lines = [
        line("b", "user", "A heron in a log"),
        line("c", "user", "Another heron"),
        line("b", "assistant", "Noted"),
    ];
    sandbox.write(
        ".agents/logs/opencode/transcript.jsonl",
        format!("{}\n{}\nnot json\n{}", lines[0], lines[1], lines[2]),
    );
    let front = format!(
        "---\r\nsession_key: d\r\nharness: openclaw\r\nproject: {}\r\ncaptured_at: 2026-12-03T09:00:00Z\r\n---\r\n",
        json!(app)
    );
    sandbox.write(".agents/logs/2026-12-03--abc--summary.md", format!("{front}A heron, summed up"));
    sandbox.write(".agents/logs/2026-12-03--abc--transcript.md", format!("{front}User: A heron in a file"));
    sandbox.write(
        ".agents/.secrets/secrets.enc",
        r#"{"version": 2, "secrets": {"IN_KEYRING": {"ciphertext": "AAAA"}}}"#,
    );

    assert_snapshot!(counts(&sandbox.ok(&INSTALL)), @r"
    memories: 3 taken; skipped 1 archived, 1 superseded
    sessions: 4 taken
    secrets: 0 taken; skipped 1 unreadable
    ");
    let briefed = |agent| {
        ["Shared otter", "Scout's otter", "Own otter"]
            .map(|it| sandbox.ok(&["prompt", "--agent", agent]).contains(it))
    };
    assert_eq!([briefed("default"), briefed("scout")], [[true, false, true], [true, true, false]]);
    assert_eq!(sandbox.json(&["memory", "get", "1", "--json"])["tags"], json!(["a", "b"]));
    assert_eq!(recalled(&sandbox, &["heron"]).iter().filter(|hit| hit.contains("heron")).count(), 5);
}

#[test]
fn a_session_in_an_excluded_part_of_a_project_is_not_taken() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/agent.yaml", "capture: {exclude: [~/code/app/client]}");
    sandbox.old_store(
        ".agents/memory/memories.db",
        "CREATE TABLE summary_jobs (session_key, harness, project, transcript);
        INSERT INTO summary_jobs VALUES ('a', 'codex', 'APP/client/src', 'User: A private heron'),
            ('b', 'codex', 'APP/src', 'User: An open heron');",
    );
    assert_eq!(counts(&sandbox.ok(&INSTALL)), "sessions: 1 taken; skipped 1 in excluded projects");
    assert_eq!(recalled(&sandbox, &["heron"]), ["An open heron"]);
}

#[test]
fn a_damaged_old_store_is_named_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/memory/memories.db", "not a database, ".repeat(100));
    let output = sandbox.run(&INSTALL);
    assert!(output.status == Some(1) && output.stderr.contains("the old store cannot be read"), "{output}");
    assert_eq!(tree(&sandbox.path(".agents/memory"), &[]).len(), 1);
}

#[test]
fn a_running_daemon_stops_the_install_before_any_change() {
    let sandbox = old_workspace();
    sandbox.write(".agents/.daemon/pid", format!("{}\n", std::process::id()));
    let before = tree(&sandbox.home, &[]);
    let output = sandbox.run(&INSTALL);
    assert!(output.status == Some(1) && output.stderr.contains("`signet stop`"), "{output}");
    assert_eq!(tree(&sandbox.home, &[]), before);
    sandbox.write(".agents/.daemon/pid", i32::MAX.to_string());
    sandbox.ok(&INSTALL);
}

#[test]
fn an_old_executable_that_comes_first_is_pointed_out() {
    let sandbox = Sandbox::new();
    let old = sandbox.write("bin/signet", "#!/usr/bin/env node\n");
    set_mode(old, 0o755);
    let mut command = sandbox.command(&INSTALL);
    command.env("PATH", sandbox.path("bin"));
    assert!(sandbox.finish(command, "").stderr.contains("the old `[HOME]/bin/signet` comes first on `PATH`"));
}

#[test]
fn sessions_wait_while_an_exclusion_cannot_be_read() {
    let sandbox = old_workspace();
    let sessions =
        || sandbox.json(&["session", "list", "--all-projects", "--json"]).as_array().unwrap().len();
    sandbox.write(".agents/agent.yaml", "capture: {exclud: [~/code/client]}");
    assert!(counts(&sandbox.ok(&INSTALL)).contains("until the `capture` settings are mended"));
    sandbox.write(".agents/agent.yaml", "capture: {exclude: [~/code/client]}");
    assert_eq!(sessions(), 0);
    sandbox.ok(&INSTALL);
    assert_ne!(sessions(), 0);
}
