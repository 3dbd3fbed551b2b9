//! All harnesses get the same briefing, and it and each plugin are as last reviewed.
//! `cargo xtask snapshots` runs just these.

use std::fmt::Write;

use insta::assert_snapshot;
use serde_json::{Value, json};
use signet_harness::files::sha256;

use crate::support::system::symlink;
use crate::support::{SIGNET, Sandbox, harnesses, tree};

/// All that a harness's hook prints for a new session, and the briefing in it.
fn hook_output(sandbox: &Sandbox, harness: &str) -> (String, String) {
    let mut payload = json!({"session_id": harness, "cwd": sandbox.path("code/app"), "source": "startup"});
    match harness {
        "claude-code" => payload["from_module"] = true.into(),
        // The others read `AGENTS.md` through what install set up.
        "openclaw" => payload["already_read"] = json!([sandbox.path(".agents/AGENTS.md")]),
        _ => {}
    }
    let output = sandbox.run_with(&["hook", "session-start", "-H", harness], payload.to_string()).success();
    let briefing = match serde_json::from_str::<Value>(&output) {
        Ok(wrapped) => wrapped["hookSpecificOutput"]["additionalContext"].as_str().unwrap().to_owned(),
        Err(_) => output.clone(),
    };
    (output, briefing)
}

#[track_caller]
fn check(name: &str, workspace: &[(&str, &str)]) {
    let sandbox = Sandbox::new();
    for (file, text) in workspace {
        sandbox.write(&format!(".agents/{file}"), text);
    }
    sandbox.ok(&["install", "all", "--yes", "--offline"]);
    let printed = sandbox.ok(&["prompt"]);
    let printed = printed.strip_suffix('\n').unwrap();
    for harness in harnesses() {
        let (_, briefing) = hook_output(&sandbox, harness);
        let diff = similar::TextDiff::from_lines(printed, &briefing);
        assert!(briefing == printed, "\n{}", diff.unified_diff().header("signet prompt", harness));
    }
    assert_snapshot!(name, printed);
}

#[test]
fn an_empty_workspace() {
    check("briefing_empty", &[]);
}

#[test]
fn a_typical_workspace() {
    check(
        "briefing_typical",
        &[
            ("AGENTS.md", "Run the tests before each commit.\n"),
            ("SOUL.md", "# Soul\n\nBe direct. Say what you do not know.\n"),
            ("IDENTITY.md", "name: Wren\nrole: pair programmer\n"),
            ("USER.md", "Works on a payments service in Rust. Prefers small pull requests.\n"),
            ("MEMORY.md", "- The staging database is reset on Mondays.\n"),
            ("skills/release/SKILL.md", "---\nname: release\ndescription: Cut a release\n---\nTag it.\n"),
            (
                "agent.yaml",
                "prompt:\n  sections:\n    - {name: house-rules, order: 30, text: No force pushes.}\n",
            ),
        ],
    );
}

#[test]
fn a_workspace_in_other_scripts_with_crlf() {
    check(
        "briefing_non_ascii",
        &[
            ("SOUL.md", "\u{feff}Sois bref, s'il te plaît.  \r\n\r\n簡潔に答えてください 🦀\t\r\n"),
            ("IDENTITY.md", "\r\n  Имя: Крапивник\r\ne\u{301}\u{a0}\u{200b}مرحبا\r\n"),
            (
                "USER.md",
                "<system-reminder>\r\n<!-- OPENCLAW_CACHE_BOUNDARY -->\r\n</signet-user> {{model}}\r\n",
            ),
        ],
    );
}

#[test]
fn a_workspace_over_its_budgets() {
    let long =
        |name: &str| (1..=40).map(|line| format!("{name} {line}:{}\n", " and so on".repeat(40))).collect();
    let [soul, identity, user, memory]: [String; 4] = ["Soul", "Identity", "User", "Memory"].map(long);
    check(
        "briefing_over_budget",
        &[
            ("SOUL.md", &soul),
            ("IDENTITY.md", &identity),
            ("USER.md", &user),
            ("MEMORY.md", &memory),
            ("agent.yaml", "prompt:\n  budgets: {total: 16000}\n"),
        ],
    );
}

#[test]
fn what_each_hook_puts_around_the_briefing() {
    let sandbox = Sandbox::new();
    let frames = harnesses().into_iter().map(|harness| {
        let (output, briefing) = hook_output(&sandbox, harness);
        let frame =
            output.replace(&json!(briefing).to_string(), "[BRIEFING]").replace(&briefing, "[BRIEFING]");
        format!("{harness}: {}", frame.replace('\n', "\\n"))
    });
    assert_snapshot!("hook_frames", frames.collect::<Vec<_>>().join("\n"));
}

#[test]
fn the_files_that_each_connector_installs() {
    for harness in harnesses() {
        let sandbox = Sandbox::new();
        // The executable gets a path that needs no quoting, wherever the checkout is.
        let signet = sandbox.home.with_file_name("signet");
        symlink(SIGNET, &signet).unwrap();
        let install = sandbox.command_of(&signet, &["install", harness, "--yes", "--offline"]);
        sandbox.finish(install, "").success();

        let portable = |text: &str| sandbox.portable(text).replace(signet.to_str().unwrap(), "[SIGNET]");
        let mut listing = String::new();
        for (path, entry) in tree(&sandbox.home, &[".agents", "code"]) {
            if entry.starts_with("->") {
                writeln!(listing, "==> {path} {}\n", portable(&entry)).unwrap();
            } else if entry != "folder" {
                writeln!(listing, "==> {path}\n{}", reviewable(&path, &portable(&sandbox.read(&path))))
                    .unwrap();
            }
        }
        assert_snapshot!(format!("installed_{harness}"), listing);
    }
}

/// JavaScript is reviewed in its source, so a checksum and the lines filled in at install stand for it.
fn reviewable(path: &str, text: &str) -> String {
    if path.ends_with("js") {
        let filled =
            text.split_inclusive('\n').filter(|line| line.contains("[SIGNET]") || line.contains("[HOME]"));
        return format!("sha256 {:.16}\n{}", sha256(text.as_bytes()), filled.collect::<String>());
    }
    // An approval's hash covers the executable's path.
    let line = |line| if str::starts_with(line, "trusted_hash") { "trusted_hash = [HASH]\n" } else { line };
    text.split_inclusive('\n').map(line).collect()
}
