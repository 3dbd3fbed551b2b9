//! Where each harness's past is found, and that nothing of it is doubled.

use std::io::Write;

use insta::assert_snapshot;
use rusqlite::{Connection, params};
use serde_json::{Value, json};

use super::{DECEMBER, lines};
use crate::support::{Sandbox, tree};

const AT: i64 = 1_796_119_200_000;

/// Imports twice, and checks that the harnesses' files stay as they were.
#[track_caller]
fn import_all(sandbox: &Sandbox) -> String {
    let before = tree(&sandbox.home, &[".agents"]);
    let said = sandbox.import_history(&[]);
    let sessions = sandbox.all_sessions();
    assert!(sandbox.import_history(&[]).ends_with("There is nothing new to import."));
    assert_eq!(sandbox.all_sessions(), sessions);
    assert_eq!(tree(&sandbox.home, &[".agents"]), before);
    format!("{said}\n{sessions}")
}

#[test]
fn claude_codes_sessions_come_with_their_forks_and_subagents() {
    let sandbox = Sandbox::new();
    let original = sandbox.claude_rows("code/app", "original", DECEMBER, &["Plan it", "Planned"]);
    let title = json!({"type": "custom-title", "customTitle": "The plan"});
    sandbox.write(".claude/projects/p/original.jsonl", lines(original.iter().cloned().chain([title])));
    // It sorts before its original, and names none.
    let own = sandbox.claude_rows("code/app", "fork", "2026-12-02T10:00", &["Another way"]);
    sandbox.write(".claude/projects/p/fork.jsonl", lines(original.into_iter().chain(own)).trim_end());
    let mut task =
        sandbox.claude_rows("code/app", "original", "2026-12-01T10:01", &["Look round", "Found it"]);
    task.iter_mut().for_each(|row| (row["isSidechain"], row["agentId"]) = (true.into(), "a1".into()));
    sandbox.write(".claude/projects/p/original/subagents/agent-a1.jsonl", lines(task));
    let passed_over = lines(sandbox.claude_rows("code/app", "x", DECEMBER, &["Not this"]));
    for file in ["original/subagents/journal.jsonl", "x.jsonl.superseded-1"] {
        sandbox.write(&format!(".claude/projects/p/{file}"), &passed_over);
    }
    sandbox.write(".claude/projects/p/empty.jsonl", "");
    sandbox.write(
        ".claude/projects/p/strange.jsonl",
        lines([json!({"type": "utterance", "by": "user", "cwd": "/"})]),
    );

    assert_snapshot!(import_all(&sandbox), @"
    warning: `[HOME]/.claude/projects/p/strange.jsonl` has a conversation in a form that Signet does not know
    Imported 3 sessions with 5 turns.
    a1: Look round | Found it
    fork: Another way
    original: Plan it | Planned
    ");
    let shown = sandbox.json(&["session", "show", "original", "--json"]);
    assert_eq!((&shown["title"], &shown["children"][0]["kind"]), (&json!("The plan"), &json!("subagent")));
    assert_eq!(sandbox.run(&["doctor"]).stdout.matches("strange").count(), 0);

    fs_err::remove_dir_all(sandbox.path(".claude/projects")).unwrap();
    sandbox.import_history(&[]);
    assert_eq!(sandbox.recalled(&["planned"])[0], "Planned");
}

#[test]
fn a_live_session_and_an_import_take_turns_at_one_file() {
    let sandbox = Sandbox::new();
    let texts = ["One", "Two", "Three", "Four", "Five", "Six"];
    let stop = |file| {
        let payload = json!({"session_id": "s", "transcript_path": file});
        sandbox.run_with(&["hook", "session-end", "-H", "claude-code"], payload.to_string()).success();
    };
    sandbox.claude_session("code/app", "s", DECEMBER, &texts[..2]);
    sandbox.import_history(&[]);
    stop(sandbox.claude_session("code/app", "s", DECEMBER, &texts[..4]));
    assert_eq!(sandbox.import_history(&[]), "There is nothing new to import.");
    let file = sandbox.claude_session("code/app", "s", DECEMBER, &texts);
    assert_eq!(sandbox.import_history(&[]), "Imported 1 session with 2 turns.");
    stop(file);
    assert_eq!(sandbox.turns("s"), texts);
}

#[test]
fn codexs_threads_come_from_every_container_and_no_copy_does() {
    let sandbox = Sandbox::new();
    let rollout =
        |thread, meta, minute, texts| sandbox.codex_rollout("code/app", thread, meta, minute, texts);
    let write = |name: &str, bytes: &[u8]| {
        sandbox.write(&format!(".codex/sessions/2026/12/01/rollout-{name}"), bytes)
    };
    let packed = |text: String| zstd::encode_all(text.as_bytes(), 1).unwrap();

    write("packed.jsonl.zst", &packed(rollout("packed", json!({}), DECEMBER, &["Pack it", "Packed"])));
    write("both.jsonl.zst", &packed(rollout("both", json!({}), "2026-12-01T11:00", &["Outdated"])));
    write("both.jsonl", rollout("both", json!({}), "2026-12-01T11:00", &["Current"]).as_bytes());
    sandbox.write(
        ".codex/archived_sessions/rollout-old.jsonl",
        rollout("archived", json!({}), "2026-11-01T10:00", &["Long ago"]),
    );
    let fork = rollout(
        "fork",
        json!({"forked_from_id": "packed"}),
        "2026-12-03T10:00",
        &["Pack it", "Packed", "Unpack it", "Packed"],
    );
    write("fork.jsonl", fork.as_bytes());
    write(
        "job.jsonl",
        rollout("job", json!({"source": {"subagent": "memory_consolidation"}}), DECEMBER, &["A job"])
            .as_bytes(),
    );
    write("damaged.jsonl.zst", b"not zstd");

    let turn =
        |id: &str| lines([json!({"type": "event_msg", "payload": {"type": "task_started", "turn_id": id}})]);
    let copy = rollout("marked", json!({}), "2026-12-04T10:00", &["From elsewhere", "Copied", "Go on here"]);
    let rows: Vec<_> = copy.split_inclusive('\n').collect();
    let marked = [rows[0], &turn("external-import-turn-1"), rows[1], rows[2], &turn("t2"), rows[3]].concat();
    write("marked.jsonl", marked.as_bytes());
    write(
        "listed.jsonl",
        rollout("listed", json!({}), DECEMBER, &["From elsewhere", "Copied", "Go on there"]).as_bytes(),
    );
    let ledger = json!({"records": [{"imported_thread_id": "listed", "imported_at": AT / 1000 + 1}]});
    sandbox.write(".codex/external_agent_session_imports.json", ledger.to_string());
    sandbox.write(".codex/session_index.jsonl", lines([json!({"id": "packed", "thread_name": "Packing"})]));

    assert_snapshot!(import_all(&sandbox), @"
    warning: `[HOME]/.codex/sessions/2026/12/01/rollout-damaged.jsonl.zst` cannot be read: Unknown frame descriptor
    Imported 6 sessions with 8 turns.
    archived: Long ago
    both: Current
    fork: Unpack it | Packed
    listed: Go on there
    marked: Go on here
    packed: Pack it | Packed
    ");
    assert_eq!(sandbox.json(&["session", "show", "packed", "--json"])["title"], "Packing");
}

#[test]
fn oh_my_pis_sessions_come_from_every_profile_and_its_archive() {
    let sandbox = Sandbox::new();
    let session = |id: &str, parent: Value, said: &[(&str, &str)]| {
        let at = format!("{DECEMBER}:00Z");
        let header = json!({"type": "session", "id": id, "cwd": sandbox.path("code/app"), "timestamp": at, "parentSession": parent});
        let message = |(id, text): &(&str, &str)| json!({"type": "message", "id": id, "timestamp": at, "message": {"role": "user", "content": text}});
        lines([json!({"type": "title", "title": ""}), header].into_iter().chain(said.iter().map(message)))
    };
    let parent = sandbox
        .write(".omp/agent/sessions/-app/T_main.jsonl", session("main", Value::Null, &[("1", "Begin")]));
    sandbox.write(
        ".omp/agent/sessions/-app/T_main/Help.jsonl",
        session("help", json!(parent), &[("2", "Help out")]),
    );
    let copied = session("copy", Value::Null, &[("claude-1-user", "From elsewhere"), ("3", "Go on here")]);
    sandbox.write(".omp/profiles/work/agent/sessions/-app/T_copy.jsonl", copied);
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(session("old", Value::Null, &[("4", "Long ago")]).as_bytes()).unwrap();
    sandbox.write(".omp/agent/archive/sessions/-app/T_old.jsonl.gz", packed.finish().unwrap());

    assert_snapshot!(import_all(&sandbox), @"
    Imported 4 sessions with 4 turns.
    copy: Go on here
    help: Help out
    main: Begin
    old: Long ago
    ");
    assert_eq!(sandbox.json(&["session", "show", "main", "--json"])["children"][0]["kind"], "subagent");
}

/// A session of pi or of oh-my-pi, which differ in the field that names the `model`.
fn session_tree(sandbox: &Sandbox, id: &str, parent: Value, model: &str, said: &[&str]) -> String {
    let at = format!("{DECEMBER}:00.000Z");
    let header = json!({"type": "session", "id": id, "cwd": sandbox.path("code/app"), "timestamp": at, "parentSession": parent});
    let message = |text: &&str| json!({"type": "message", "id": text, "timestamp": at, "message": {"role": "user", "content": text}});
    lines([header, json!({"type": "model_change", model: "m"})].into_iter().chain(said.iter().map(message)))
}

#[test]
fn pis_sessions_come_from_its_own_folder_and_from_the_one_that_is_set() {
    const UUID: &str = "01a2d7d8-5ed0-7226-9aa0-b5960324fa84";
    let sandbox = Sandbox::new();
    let first = session_tree(&sandbox, "my_id", Value::Null, "modelId", &["Begin"]);
    let first = sandbox.write(".pi/agent/sessions/--app--/2026-12-01T10-00-00-000Z_my_id.jsonl", first);
    sandbox.write(".pi/agent/settings.json", r#"{"sessionDir": "~/kept"}"#);
    sandbox
        .write("kept/fork.jsonl", session_tree(&sandbox, UUID, json!(first), "modelId", &["Begin", "Go on"]));

    assert_snapshot!(import_all(&sandbox), @"
    Imported 2 sessions with 2 turns.
    01a2d7d8-5ed0-7226-9aa0-b5960324fa84: Go on
    2026-12-01T10-00-00-000Z_my_id: Begin
    ");
    let resume = |key: &str| sandbox.ok(&["session", "resume", key, "--print"]);
    assert!(resume(UUID).ends_with(&format!("pi --session {UUID}\n")));
    assert!(resume("2026-12-01T10-00-00-000Z_my_id").contains("_my_id.jsonl"));
}

#[test]
fn in_a_folder_that_pi_and_oh_my_pi_share_each_takes_its_own() {
    let sandbox = Sandbox::new();
    for (harness, model) in [("pi", "modelId"), ("oh-my-pi", "model")] {
        let session = session_tree(&sandbox, harness, Value::Null, model, &[harness]);
        sandbox.write(&format!("both/sessions/app/{harness}.jsonl"), session);
    }
    let mut import = sandbox.command(&["session", "import", "--yes"]);
    import.env("PI_CODING_AGENT_DIR", sandbox.path("both"));
    sandbox.finish(import, "").success();

    let sessions = sandbox.json(&["session", "list", "--json"]);
    assert_eq!(sessions.as_array().unwrap().len(), 2, "{sessions:#}");
    for session in sessions.as_array().unwrap() {
        assert_eq!(sandbox.turns(session["key"].as_str().unwrap()), [session["harness"].as_str().unwrap()]);
    }
}

fn database(sandbox: &Sandbox, file: &str, schema: &str) -> Connection {
    let db = Connection::open(sandbox.write(file, "")).unwrap();
    db.execute_batch(&format!("PRAGMA journal_mode = WAL; {schema}")).unwrap();
    db
}

#[test]
fn opencodes_two_versions_share_a_file_and_what_is_undone_in_either_stays_out() {
    let sandbox = Sandbox::new();
    let db = database(
        &sandbox,
        ".local/share/opencode/opencode.db",
        "CREATE TABLE session (id, directory, revert, time_created);
         CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (id, message_id, data);
         CREATE TABLE session_v2 (id, directory, revert, time_created);
         CREATE TABLE session_message (id, session_id, type, seq, data)",
    );
    let folder = sandbox.path("code/app");
    for (table, id, start, texts) in [
        ("session", "old", 0, &["Old", "undone"][..]),
        ("session", "copied", 10, &["Copied"]),
        ("session_v2", "copied", 10, &["Copied", "Carried on", "undone"]),
    ] {
        let undone = texts.iter().position(|text| *text == "undone");
        let revert = undone.map(|n| json!({"messageID": format!("{id}{n}")}).to_string());
        let sql = format!("INSERT INTO {table} VALUES (?, ?, ?, ?)");
        db.execute(&sql, params![id, folder.to_str(), revert, AT + start]).unwrap();
        for (text, n) in texts.iter().zip(0..) {
            let (key, at) = (format!("{id}{n}"), AT + start + n);
            let data =
                json!({"role": "user", "type": "text", "text": text, "time": {"created": at}}).to_string();
            if table == "session" {
                db.execute("INSERT INTO message VALUES (?, ?, ?, ?)", params![key, id, at, data]).unwrap();
                db.execute("INSERT INTO part VALUES (?1, ?1, ?2)", params![key, data]).unwrap();
            } else {
                let sql = "INSERT INTO session_message VALUES (?, ?, 'user', ?, ?)";
                db.execute(sql, params![key, id, n, data]).unwrap();
            }
        }
    }
    sandbox.ok(&["session", "import", "--yes"]);
    assert_eq!(sandbox.turns("old"), ["Old"]);
    assert_eq!(sandbox.turns("copied"), ["Copied", "Carried on"]);
}

#[test]
fn opencodes_past_joins_what_its_plugin_captured_while_it_runs() {
    let sandbox = Sandbox::new();
    let db = database(
        &sandbox,
        ".local/share/opencode/opencode.db",
        "CREATE TABLE session (id, project_id, parent_id, directory, title, time_created, time_updated);
         CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (id, message_id, data)",
    );
    let message = |n: i64, text: &str| {
        let info = json!({"role": if n % 2 == 0 { "user" } else { "assistant" }, "time": {"created": AT + n, "completed": 1}});
        (info, json!({"type": "text", "text": text}))
    };
    let folder = sandbox.path("code/app");
    for (id, title, created, texts) in [
        ("fork", "Sums (fork #1)", AT + 9, &["One", "Two", "Zwei"][..]),
        ("first", "Sums", AT, &["One", "Two", "Three", "Four"]),
    ] {
        let sql = "INSERT INTO session VALUES (?, 'global', NULL, ?, ?, ?4, ?4)";
        db.execute(sql, params![id, folder.to_str(), title, created]).unwrap();
        for (text, n) in texts.iter().zip(0..) {
            let ((info, part), key) = (message(n, text), format!("{id}{n}"));
            db.execute("INSERT INTO message VALUES (?, ?, ?, ?)", params![key, id, AT + n, info.to_string()])
                .unwrap();
            db.execute("INSERT INTO part VALUES (?1, ?1, ?2)", params![key, part.to_string()]).unwrap();
        }
    }
    db.execute("INSERT INTO part VALUES ('broken', 'first0', '{')", []).unwrap();
    // As release 0.1.0's plugin and today's hand a message over.
    let (info, part) = message(3, "Four");
    let said =
        json!([{"by": "user", "text": "Three", "at": AT + 2}, {"record": {"info": info, "parts": [part]}}]);
    sandbox.hook("session-end", json!({"session_id": "first", "said": said}));

    assert_snapshot!(import_all(&sandbox), @"
    Imported 2 sessions with 3 turns.
    first: One | Two | Three | Four
    fork: Zwei
    ");
    assert_snapshot!(sandbox.json(&["session", "show", "first", "--json"])["node"]["content"], @r#""Title: Sums | Last asked: Three | Ended: Four | Branch: main""#);
    assert_eq!(sandbox.files_holding("Transcript of session").len(), 2);
}

#[test]
fn of_openclaws_past_only_the_owners_turns_come() {
    let sandbox = Sandbox::new();
    let db = database(
        &sandbox,
        ".openclaw/agents/main/agent/openclaw-agent.sqlite",
        "CREATE TABLE session_nodes (session_key, label, display_name, spawned_by);
         CREATE TABLE session_windows (session_id, session_key, chat_type, channel, created_at, updated_at);
         CREATE TABLE transcript_events (session_id, seq, event_json, event_zstd, created_at);
         CREATE TABLE session_transcript_active_events (session_id, event_seq);
         CREATE TABLE session_transcript_cold_archives (session_id, storage, archive_name, archive_blob)",
    );
    let events = |turns: &[(&str, Value)]| {
        let mut events = vec![json!({"type": "session", "cwd": sandbox.path(".openclaw/workspace")})];
        for (text, about) in turns {
            let mut asked = about.clone();
            (asked["role"], asked["content"], asked["timestamp"]) = ("user".into(), json!(text), AT.into());
            let reply = json!({"role": "assistant", "content": format!("re: {text}"), "timestamp": AT});
            events.extend([asked, reply].map(|message| json!({"type": "message", "message": message})));
        }
        events
    };
    let add = |id: &str, kind: &str, channel: Option<&str>, events: Vec<Value>| {
        db.execute("INSERT INTO session_nodes VALUES (?1, 'Title of ' || ?1, NULL, NULL)", [id]).unwrap();
        db.execute(
            "INSERT INTO session_windows VALUES (?1, ?1, ?, ?, ?4, ?4)",
            params![id, kind, channel, AT],
        )
        .unwrap();
        for (event, seq) in events.iter().map(Value::to_string).zip(0..) {
            let packed = zstd::encode_all(event.as_bytes(), 1).unwrap();
            let (json, zstd) = if seq == 1 { (None, Some(packed)) } else { (Some(&event), None) };
            db.execute(
                "INSERT INTO transcript_events VALUES (?, ?, ?, ?, ?)",
                params![id, seq, json, zstd, AT],
            )
            .unwrap();
            if !event.contains("Abandoned") {
                db.execute("INSERT INTO session_transcript_active_events VALUES (?, ?)", params![id, seq])
                    .unwrap();
            }
        }
    };
    let from = |is_owner: bool| json!({"__openclaw": {"senderIsOwner": is_owner}});
    let mut shared = events(&[
        ("Mine", from(true)),
        ("GUEST", from(false)),
        ("GUEST perhaps", json!({})),
        ("Poll", json!({"provenance": {"kind": "internal_system"}})),
        ("Abandoned", from(true)),
        ("Mine again", from(true)),
    ]);
    shared.push(
        json!({"type": "compaction", "summary": "GUEST spoke", "timestamp": format!("{DECEMBER}:09Z")}),
    );
    add("shared", "direct", Some("telegram"), shared);
    add("group", "group", Some("telegram"), events(&[("GUEST room", from(true))]));
    add("local", "direct", None, events(&[("From the shell", json!({}))]));
    add("cold", "direct", None, Vec::new());
    let rows = events(&[("Frozen", from(true))])
        .into_iter()
        .map(|event| json!({"kind": "event", "row": {"event_json": event.to_string()}}));
    sandbox.write(
        ".openclaw/agents/main/sessions/cold/a.jsonl.zst",
        zstd::encode_all(lines(rows).as_bytes(), 1).unwrap(),
    );
    db.execute(
        "INSERT INTO session_transcript_cold_archives VALUES ('cold', 'file', 'a.jsonl.zst', NULL)",
        [],
    )
    .unwrap();
    drop(db);
    sandbox.write(
        ".openclaw/agents/old/sessions/sessions.json",
        json!({"agent:old:main": {"sessionId": "early"}}).to_string(),
    );
    sandbox.write(".openclaw/agents/old/sessions/early.jsonl", lines(events(&[("Early", json!({}))])));

    // Release 0.1.0's plugin gave a prompt another time than the database has.
    let said = json!([{"by": "user", "text": "From the shell", "at": AT - 9}, {"by": "assistant", "text": "re: From the shell", "at": AT}]);
    sandbox
        .run_with(
            &["hook", "session-end", "-H", "openclaw"],
            json!({"session_id": "local", "said": said}).to_string(),
        )
        .success();

    assert_snapshot!(import_all(&sandbox), @"
    Imported 3 sessions with 8 turns.
    cold: Frozen | re: Frozen
    early: Early | re: Early
    local: From the shell | re: From the shell
    shared: Mine | re: Mine | Mine again | re: Mine again | Asked: Mine | Ended: re: Mine again
    ");
    let kept = sandbox.files_holding("GUEST").into_iter().chain(sandbox.files_holding("Title of shared"));
    assert_eq!(kept.filter(|file| file.starts_with(".agents")).count(), 0);
}

#[test]
fn a_conversation_with_no_known_header_is_named_and_a_file_with_none_is_not() {
    let sandbox = Sandbox::new();
    for folder in [".claude/projects/p", ".codex/sessions", ".omp/agent/sessions/p", ".pi/agent/sessions/p"] {
        sandbox.write(&format!("{folder}/new.jsonl"), lines([json!({"role": "user", "body": "Hello"})]));
        sandbox.write(
            &format!("{folder}/bare.jsonl"),
            lines([json!({"type": "summary", "summary": "A title"})]),
        );
    }
    let said = sandbox.import_history(&[]);
    assert_eq!(
        said.matches("new.jsonl` cannot be read: it has a conversation in a form").count(),
        4,
        "{said}"
    );
    assert!(!said.contains("bare.jsonl"), "{said}");
}
