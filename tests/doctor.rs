//! `signet doctor` on the workspace. Each harness's own failures are in `connectors/health.rs`.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::system::set_mode;
use crate::support::{Sandbox, tree};

fn connected() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&["install", "codex", "opencode", "--yes", "--offline"]);
    sandbox.ok(&["remember", "Tabs are four wide"]);
    sandbox
}

fn problems(sandbox: &Sandbox) -> String {
    let output = sandbox.run(&["doctor", "--json"]);
    let report: Value = serde_json::from_str(&output.stdout).unwrap();
    let line =
        |it: &Value| ["subject", "message", "fix"].map(|key| it[key].as_str().unwrap()).join("\n  ") + "\n";
    let problems: String = report["problems"].as_array().unwrap().iter().map(line).collect();
    assert_eq!(output.status, Some(i32::from(!problems.is_empty())));
    problems
}

#[test]
fn a_sound_set_up_has_only_notes_and_is_left_as_it_was() {
    let sandbox = connected();
    let codex = sandbox.write("bin/codex", "#!/bin/sh\n: > ~/litter\necho codex-cli 0.177.4\n");
    set_mode(codex, 0o755);
    sandbox.write(".claude/CLAUDE.md", "Mine.");
    sandbox.run_with(&["hook", "session-start", "-H", "opencode"], "not json").success();
    let state = || tree(&sandbox.home, &[".agents/.signet/signet.db-shm"]);
    let before = state();
    let mut command = sandbox.command(&["doctor"]);
    command.env("PATH", sandbox.path("bin"));
    assert_snapshot!(sandbox.finish(command, ""));
    assert_eq!(state(), before);
}

#[test]
fn a_broken_configuration_store_or_vault_is_a_problem_with_advice() {
    let store = ".agents/.signet/signet.db";
    let breakages: [&dyn Fn(&Sandbox); 4] = [
        &|sandbox| {
            drop(
                sandbox
                    .write(".agents/agent.yaml", "prompt: {scopes: {harness: {codex: {persona: '{{x}}'}}}}"),
            )
        },
        &|sandbox| {
            let db = rusqlite::Connection::open(sandbox.path(store)).unwrap();
            db.pragma_update(None, "user_version", 999).unwrap();
        },
        &|sandbox| {
            drop(rusqlite::Connection::open(sandbox.path(store)).unwrap().pragma_update(
                None,
                "journal_mode",
                "DELETE",
            ));
            sandbox.write(store, "not a database, ".repeat(100));
        },
        &|sandbox| {
            sandbox.run_with(&["secret", "put", "KEY"], "not-a-real-key").success();
            fs_err::remove_dir_all(sandbox.path(".local")).unwrap();
        },
    ];
    let report = |breakage: &dyn Fn(&Sandbox)| {
        let sandbox = connected();
        assert_eq!(problems(&sandbox), "");
        breakage(&sandbox);
        problems(&sandbox)
    };
    assert_snapshot!(breakages.map(report).concat());
}

#[test]
fn the_journal_keeps_one_size() {
    let sandbox = connected();
    let sizes = [1, 100_000].map(|length| {
        sandbox.write(
            ".agents/agent.yaml",
            format!("prompt: {{sections: [{{name: a, file: {}}}]}}", "語".repeat(length)),
        );
        sandbox.hook("session-start", json!({}));
        sandbox.read(".agents/.signet/opencode.fault").len()
    });
    assert_eq!(sizes, [1024, 1024]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_is_not_read_for_its_name_is_pointed_out() {
    let sandbox = connected();
    sandbox.write(".agents/soul.md", "Be calm.");
    sandbox.write(".agents/agent.yml", "another: tool");
    assert!(
        sandbox
            .ok(&["doctor"])
            .contains("`~/.agents/soul.md` is not read (move its text to `~/.agents/SOUL.md`)")
    );
    sandbox.write(".agents/agent.yml", "capture: {enabled: false}");
    assert!(problems(&sandbox).contains("rename `agent.yml`"));
}

#[test]
fn a_damaged_install_record_is_a_problem() {
    let sandbox = connected();
    sandbox.write(".agents/.signet/install.json", "{\"installs\": [");
    assert!(problems(&sandbox).contains("install.json` is damaged"));
    fs_err::remove_file(sandbox.path(".agents/.signet/install.json")).unwrap();
    sandbox.ok(&["install", "--yes", "--offline"]);
    assert_eq!(problems(&sandbox), "");
}

#[test]
#[cfg(unix)]
fn an_executable_that_cannot_be_run_is_a_problem_for_each_harness() {
    let sandbox = Sandbox::new();
    let other = sandbox.path("signet");
    crate::support::system::symlink(crate::support::SIGNET, &other).unwrap();
    let mut install = std::process::Command::new(&other);
    install
        .args(["install", "codex", "opencode", "--yes", "--offline"])
        .env_clear()
        .env("HOME", &sandbox.home);
    sandbox.finish(install, "").success();
    fs_err::remove_file(other).unwrap();
    sandbox.write("signet", "no program");
    assert_eq!(problems(&sandbox).matches("which cannot be run").count(), 2);
    crate::support::system::set_mode(sandbox.write("signet", "#!/bin/sh\nkill -SEGV $$\n"), 0o755);
    assert_eq!(problems(&sandbox).matches("which cannot be run").count(), 2);
}

#[test]
fn two_harnesses_with_the_same_problem_are_both_named() {
    let sandbox = connected();
    sandbox.write(".config/opencode/opencode.json", r#"{"plugins": ["-signet"]}"#);
    sandbox.write(
        ".codex/config.toml",
        sandbox.read(".codex/config.toml").replace("enabled = true", "enabled = false"),
    );
    assert_eq!(problems(&sandbox).matches("the plugin is disabled").count(), 2);
}

#[test]
fn a_harness_is_found_once_its_folder_holds_more_than_the_install_made() {
    let sandbox = connected();
    let found = || {
        let rows = sandbox.json(&["doctor", "--json"])["harnesses"].as_array().unwrap().clone();
        rows.into_iter().filter(|row| row["found"] == true).map(|mut row| row["id"].take()).collect::<Value>()
    };
    assert_eq!(found(), json!([]));
    sandbox.write(".codex/auth.json", "{}");
    assert_eq!(found(), json!(["codex"]));
}

#[test]
fn git_has_nothing_to_say_outside_a_repository_but_may_fail_inside_one() {
    let sandbox = connected();
    sandbox.write(".agents/agent.yaml", "prompt: {contexts: [{name: log, command: [git, log]}]}");
    let mut outside = sandbox.command(&["doctor"]);
    outside.current_dir(&sandbox.home).env("GIT_CEILING_DIRECTORIES", sandbox.home.parent().unwrap());
    assert!(sandbox.finish(outside, "").success().ends_with("0 problems.\n"));
    assert!(problems(&sandbox).contains("`git` failed"));
}

#[test]
fn a_live_check_is_no_delivery_and_its_variable_does_not_outlast_it() {
    let sandbox = connected();
    let scratch = sandbox.write("scratch/file", "").parent().unwrap().to_owned();
    let is_delivery_noted = || {
        let mut hook = sandbox.command(&["hook", "session-start", "-H", "codex"]);
        hook.env("SIGNET_LIVE_CHECK", &scratch);
        assert!(sandbox.finish(hook, r#"{"session_id": "s"}"#).success().contains("[signet active]"));
        sandbox.run(&["doctor"]).stdout.contains("by command hook")
    };
    assert!(!is_delivery_noted());
    fs_err::remove_dir_all(&scratch).unwrap();
    assert!(is_delivery_noted());
}
