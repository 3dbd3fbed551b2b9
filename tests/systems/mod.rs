//! Where Linux, macOS and Windows differ. These tests are written to pass on all three.

mod dist;
mod from_npm;
mod powershell;

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use signet_harness::{Clock, Host, System};

use crate::support::system::{set_mode, set_path, symlink};
use crate::support::{Mcp, SIGNET, Sandbox, tree};

/// What Signet would find in this home on Windows.
fn windows_host(sandbox: &Sandbox, variables: &[(&str, &str)]) -> Host {
    Host {
        system: System::Windows,
        home: sandbox.home.clone(),
        cwd: sandbox.home.clone(),
        exe: SIGNET.into(),
        clock: Clock { local: jiff::ZonedDateTime::now() },
        is_bypassed: false,
        env: variables.iter().map(|(name, value)| (name.into(), value.into())).collect(),
    }
}

/// A command in `~/bin`, in the form that npm gives one on this system.
fn script(sandbox: &Sandbox, name: &str, for_sh: &str, for_cmd: &str) -> PathBuf {
    if cfg!(windows) {
        return sandbox.write(&format!("bin/{name}.cmd"), format!("@echo off\r\n{for_cmd}\r\n"));
    }
    let path = sandbox.write(&format!("bin/{name}"), format!("#!/bin/sh\n{for_sh}\n"));
    set_mode(&path, 0o755);
    path
}

fn with_scripts(sandbox: &Sandbox, args: &[&str]) -> Command {
    let mut command = sandbox.command(args);
    set_path(&mut command, &[&sandbox.path("bin")]);
    command
}

/// What a new session of Codex is told, by the hook that is installed and in the shell that Codex uses.
fn codex_briefing(sandbox: &Sandbox) -> String {
    let hooks = sandbox.read(".codex/plugins/cache/signet-briefing/signet/1.0.0/hooks/hooks.json");
    let hooks: Value = serde_json::from_str(&hooks).unwrap();
    let line = hooks["hooks"]["SessionStart"][0]["hooks"][0]["command"].as_str().unwrap();
    let shell = match System::CURRENT {
        System::Unix => sandbox.command_of("sh", &["-c", line]),
        System::Windows => {
            sandbox.command_of(which::which("powershell").unwrap(), &["-NoProfile", "-Command", line])
        }
    };
    let output: Value = serde_json::from_str(&sandbox.finish(shell, "{}").success()).unwrap();
    output["hookSpecificOutput"]["additionalContext"].as_str().unwrap().into()
}

#[test]
fn on_windows_a_variable_is_found_in_any_case() {
    let sandbox = Sandbox::new();
    let greet = script(&sandbox, "greet", "", "");
    let windows = windows_host(&sandbox, &[("Path", sandbox.path("bin").to_str().unwrap())]);
    assert_eq!(windows.which("greet"), Some(greet.clone()));
    assert_eq!(windows.command("greet").get_program(), greet);
    assert_eq!(Host { system: System::Unix, ..windows }.which("greet"), None);
}

#[test]
fn a_script_on_the_path_runs_with_a_secret() {
    let sandbox = Sandbox::new();
    script(&sandbox, "greet", "echo $1 $TOKEN", "echo %1 %TOKEN%");
    sandbox.run_with(&["secret", "put", "TOKEN"], "q7Zk2LmXp4").success();
    let exec = with_scripts(&sandbox, &["secret", "exec", "-s", "TOKEN", "--", "greet", "hello"]);
    assert_eq!(sandbox.finish(exec, "").success().trim_end(), "hello [REDACTED]");
}

#[test]
fn a_script_on_the_path_fills_a_section() {
    let sandbox = Sandbox::new();
    script(&sandbox, "weather", "echo It rains.", "echo It rains.");
    sandbox.write(".agents/agent.yaml", "prompt: {sections: [{name: weather, command: [weather]}]}");
    let briefing = sandbox.finish(with_scripts(&sandbox, &["prompt"]), "").success();
    assert!(briefing.contains("It rains."), "{briefing}");
}

#[test]
fn a_harness_is_asked_its_version_in_another_home_but_with_what_the_system_needs() {
    let sandbox = Sandbox::new();
    let for_cmd = "mkdir \"%USERPROFILE%\\made\"\r\nif defined SystemRoot echo 1.2.3";
    script(&sandbox, "codex", "mkdir \"$HOME/made\" && echo 1.2.3", for_cmd);
    let report = sandbox.finish(with_scripts(&sandbox, &["doctor", "--json"]), "").stdout;
    let report: Value = serde_json::from_str(&report).unwrap();
    let codex = report["harnesses"].as_array().unwrap().iter().find(|harness| harness["id"] == "codex");
    assert_eq!(codex.unwrap()["version"], "1.2.3");
    assert!(!sandbox.path("made").exists());
}

#[test]
fn the_shell_gets_a_command_with_its_quotes() {
    let sandbox = Sandbox::new();
    sandbox.write("code/app/two words.txt", "found");
    sandbox.run_with(&["secret", "put", "TOKEN"], "q7Zk2LmXp4").success();
    let command = if cfg!(windows) { r#"type "two words.txt""# } else { r#"cat "two words.txt""# };
    let mut tools = Mcp::start(sandbox.command(&["mcp"]));
    assert_eq!(tools.json("secret_exec", json!({"command": command, "secrets": {}}))["stdout"], "found");
}

#[test]
fn only_a_process_that_still_runs_counts_as_the_old_daemon() {
    let sandbox = Sandbox::new();
    let install = || sandbox.run(&["install", "codex", "--yes", "--offline"]);
    let mut server = Mcp::start(sandbox.command(&["mcp"]));
    sandbox.write(".agents/.daemon/pid", server.server.id().to_string());
    assert!(install().stderr.contains("daemon is running"));

    // Waiting closes its input, which ends it.
    server.server.wait().unwrap();
    install().success();
}

#[test]
fn a_failed_install_puts_back_links_to_a_file_and_to_a_folder() {
    let sandbox = Sandbox::new();
    let notes = sandbox.write(".agents/memory/notes.md", "Mine.");
    let skill = sandbox.write(".agents/skills/recall/SKILL.md", "---\nname: recall\nbuiltin: true\n---\n");
    fs_err::create_dir_all(sandbox.path(".claude/skills")).unwrap();
    symlink(skill.parent().unwrap(), sandbox.path(".claude/skills/recall")).unwrap();
    let plugin = sandbox.path(".claude/skills/signet-briefing/.mcp.json");
    fs_err::create_dir_all(plugin.parent().unwrap()).unwrap();
    symlink(&notes, &plugin).unwrap();
    sandbox.write(".omp", "a file where a folder belongs");

    let before = tree(&sandbox.home, &[]);
    assert_eq!(sandbox.run(&["install", "all", "--yes", "--offline"]).status, Some(1));
    assert_eq!(tree(&sandbox.home, &[]), before);
    assert_eq!(fs_err::read_to_string(plugin).unwrap(), "Mine.");
    assert!(sandbox.read(".claude/skills/recall/SKILL.md").contains("builtin"));
}

#[test]
fn a_memory_and_a_conversation_outlive_a_backup_an_install_and_an_uninstall() {
    let sandbox = Sandbox::new();
    sandbox.write(".codex/config.toml", "model = \"mine\"\r\n");
    let before = tree(&sandbox.home, &[".agents"]);
    sandbox.ok(&["install", "all", "--yes", "--offline"]);
    sandbox.ok(&["remember", "Releases are cut on Tuesdays"]);
    let said = json!([{"by": "user", "text": "Why is the queue slow?", "at": 1}]);
    sandbox.hook("session-end", json!({"session_id": "first", "said": said}));

    let backup = sandbox.path(".agents/backup.db");
    sandbox.ok(&["store", "backup", backup.to_str().unwrap()]);
    sandbox.ok(&["store", "restore", backup.to_str().unwrap(), "--yes"]);
    assert!(sandbox.hook("session-start", json!({"session_id": "second"})).contains("cut on Tuesdays"));
    assert!(sandbox.ok(&["recall", "queue"]).contains("Why is the queue slow?"));
    assert_eq!(sandbox.run(&["doctor"]).status, Some(0));

    sandbox.ok(&["uninstall"]);
    assert_eq!(tree(&sandbox.home, &[".agents"]), before);
}
