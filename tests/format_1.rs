//! What users stored with the first release opens, whole, in this one. See `fixtures/format-1`.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{SIGNET, Sandbox, tree};

const ROOT: &str = "/tmp/signet-format-1";

struct Released {
    sandbox: Sandbox,
    /// Every test uses the same folder. Being last, this is released after the folder has gone.
    _turn: File,
}

impl Released {
    /// The home, with this build in place of the executable that its plugins call.
    fn unpack() -> Self {
        let turn = File::create(format!("{ROOT}.lock")).unwrap();
        turn.lock().unwrap();
        let _ = fs_err::remove_dir_all(ROOT);
        let root =
            tempfile::Builder::new().prefix("signet-format-1").rand_bytes(0).tempdir_in("/tmp").unwrap();
        let archive = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/format-1/home.tar.gz");
        assert!(Command::new("tar").arg("-xzf").arg(archive).args(["-C", ROOT]).status().unwrap().success());
        fs_err::create_dir(root.path().join("bin")).unwrap();
        fs_err::os::unix::fs::symlink(SIGNET, root.path().join("bin/signet")).unwrap();
        Self { sandbox: Sandbox::within(root), _turn: turn }
    }

    fn expected(&self, name: &str) -> String {
        self.sandbox.portable(&self.sandbox.read(&format!("../expected/{name}")))
    }

    /// Runs a command line that a plugin holds.
    fn run_as_plugin(&self, argv: &[&str], payload: Value) -> String {
        let mut command = Command::new(argv[0]);
        command.args(&argv[1..]).env_clear().env("HOME", &self.sandbox.home);
        self.sandbox.finish(command, payload.to_string()).success()
    }
}

/// Later releases may add fields, but lose none and change none.
#[track_caller]
fn assert_holds(now: &Value, released: &Value) {
    match (now, released) {
        (Value::Object(now), Value::Object(released)) => {
            for (name, value) in released {
                assert_holds(now.get(name).expect(name), value);
            }
        }
        (Value::Array(now), Value::Array(released)) => {
            assert_eq!(now.len(), released.len(), "{now:?}");
            now.iter().zip(released).for_each(|(now, released)| assert_holds(now, released));
        }
        _ => assert_eq!(now, released),
    }
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

fn strings(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect()
}

fn turns(sandbox: &Sandbox, session: &str) -> Vec<String> {
    let shown = sandbox.json(&["session", "show", session, "--json"]);
    shown["turns"].as_array().unwrap().iter().map(|turn| turn["text"].as_str().unwrap().into()).collect()
}

#[test]
fn every_row_and_secret_is_there() {
    let released = Released::unpack();
    let sandbox = &released.sandbox;
    let rows = |lines: String| lines.lines().map(parse).collect::<Value>();
    assert_holds(&rows(sandbox.ok(&["memory", "export"])), &rows(released.expected("memories.jsonl")));
    assert_holds(&sandbox.json(&["agent", "list", "--json"]), &parse(&released.expected("agents.json")));

    let sessions = sandbox.json(&["session", "list", "--all-projects", "--json"]);
    assert_eq!(sessions.as_array().unwrap().len(), 6);
    for session in sessions.as_array().unwrap() {
        let id = session["id"].as_str().unwrap();
        let shown = sandbox.json(&["session", "show", id, "--all-projects", "--json"]);
        assert_holds(&shown, &parse(&released.expected(&format!("session-{id}.json"))));
    }

    assert!(sandbox.ok(&["recall", "Tuesdays"]).contains("Releases are cut on Tuesdays"));
    assert!(sandbox.ok(&["recall", "parser"]).contains("Why is the parser slow?"));
    assert!(sandbox.ok(&["recall", "Tues"]).contains("Releases are cut on Tuesdays"));
    assert_eq!(sandbox.ok(&["recall", "Nomad RabbitMQ"]), "");
    assert!(sandbox.ok(&["heartbeat", "list"]).contains("2027-01-01 12:00"));
    let check = r#"test "$DEPLOY_TOKEN" = throwaway-Zq7v93kXw1Lp"#;
    sandbox.ok(&["secret", "exec", "--secret", "DEPLOY_TOKEN", "--", "sh", "-c", check]);

    let store = rusqlite::Connection::open(sandbox.path(".agents/.signet/signet.db")).unwrap();
    let number = |sql| store.query_row(sql, [], |row| row.get::<_, u32>(0)).unwrap();
    let bytes_of_a_vector = 7 + 384;
    assert_eq!(number("SELECT sum(length(records)) FROM vectors"), 22 * bytes_of_a_vector);
    assert_eq!(number("SELECT count(*) FROM unembedded"), 1);
}

#[test]
fn the_installed_plugins_still_brief() {
    let released = Released::unpack();
    let sandbox = &released.sandbox;
    let payload = json!({"session_id": "new", "cwd": sandbox.path("code/app"), "role": "lead"});
    let start_hook = |file| parse(&sandbox.read(file))["hooks"]["SessionStart"][0]["hooks"][0].take();
    let mut briefings = Vec::new();

    let claude = start_hook(".claude/skills/signet-briefing/hooks/hooks.json");
    let argv = [vec![claude["command"].as_str().unwrap()], strings(&claude["args"])].concat();
    briefings.push(released.run_as_plugin(&argv, payload.clone()));

    let codex = start_hook(".codex/plugins/cache/signet-briefing/signet/1.0.0/hooks/hooks.json");
    briefings.push(
        released.run_as_plugin(&["/bin/sh", "-c", codex["command"].as_str().unwrap()], payload.clone()),
    );

    for folder in
        [".config/opencode/plugins", ".openclaw/extensions/signet", ".omp/plugins/node_modules/signet"]
    {
        let shim = sandbox.read(&format!("{folder}/signet-shim.mjs"));
        let call = shim.lines().find_map(|line| line.strip_prefix("const [SIGNET, ...FLAGS] = ")).unwrap();
        let call = parse(call.trim_end_matches(';'));
        let mut argv = strings(&call);
        argv.splice(1..1, ["hook", "session-start"]);
        briefings.push(released.run_as_plugin(&argv, payload.clone()));
    }

    for briefing in briefings {
        for text in ["Speak plainly.", "Never push to main", "Releases are cut on Tuesdays", "Plan the cache"]
        {
            assert_eq!(briefing.matches(text).count(), 1, "{text} in {briefing}");
        }
    }
}

#[test]
fn captured_sessions_go_on_with_nothing_doubled_or_revived() {
    let released = Released::unpack();
    let sandbox = &released.sandbox;
    let rows = [("assistant", "a2", "They are borrowed now."), ("user", "u3", "Measure it.")];
    let rows = rows.map(|(kind, id, text)| {
        format!("{}\n", json!({"type": kind, "uuid": id, "message": {"content": text}}))
    });
    let transcript = sandbox.write("transcript.jsonl", sandbox.read("transcript.jsonl") + &rows.concat());
    let payload = json!({"session_id": "parser", "transcript_path": transcript});
    sandbox.run_with(&["hook", "session-end", "-H", "claude-code"], payload.to_string()).success();
    let expected = [
        "Why is the parser slow?",
        "It copies each token.",
        "Borrow them instead.",
        "They are borrowed now.",
        "Measure it.",
    ];
    assert_eq!(turns(sandbox, "parser"), expected);
    let files = tree(&sandbox.path(".agents/sessions"), &[]).into_iter();
    let transcripts: String =
        files.filter(|(path, _)| path.ends_with(".transcript.md")).map(|(_, text)| text).collect();
    assert_eq!(expected.map(|text| transcripts.matches(text).count()), [1; 5]);

    let said = |by, text, after: i64| json!({"by": by, "text": text, "at": 1_798_800_000_000 + after});
    let again = [
        said("user", "Plan the cache", 0),
        said("assistant", "An LRU will do.", 1),
        said("user", "Build it", 9),
    ];
    sandbox.hook("session-end", json!({"session_id": "cache", "said": again}));
    assert_eq!(
        turns(sandbox, "cache"),
        ["Plan the cache", "An LRU will do.", "We chose an LRU cache.", "Build it"]
    );

    sandbox.hook("session-end", json!({"session_id": "erased", "said": [said("user", "It goes on", 10)]}));
    assert_eq!(sandbox.run(&["session", "show", "erased"]).status, Some(1));

    let shared = [said("user", "The owner asks", 11), said("compaction", "A guest's words", 12)];
    let payload = json!({"session_id": "shared", "role": "lead", "said": shared});
    sandbox.run_with(&["hook", "session-end", "-H", "openclaw"], payload.to_string()).success();
    assert_eq!(turns(sandbox, "shared"), ["The owner asks", "Asked: The owner asks"]);
}

#[test]
fn uninstall_gives_the_users_files_back_with_or_without_a_reinstall() {
    for reinstalls in [false, true] {
        let released = Released::unpack();
        let sandbox = &released.sandbox;
        if reinstalls {
            sandbox.ok(&["install", "all", "--yes", "--offline"]);
        }
        sandbox.ok(&["uninstall"]);
        let left = tree(&sandbox.home, &[".agents", ".local", "code", "transcript.jsonl"]);
        assert_eq!(
            Vec::from_iter(left.keys()),
            [".codex", ".codex/config.toml", ".openclaw", ".openclaw/openclaw.json"]
        );
        assert_eq!(sandbox.read(".codex/config.toml"), "# My settings\nmodel = \"gpt-5\"\n");
        assert_eq!(
            sandbox.read(".openclaw/openclaw.json"),
            "{\n  // My settings\n  gateway: {port: 18789},\n}\n"
        );
    }
}
