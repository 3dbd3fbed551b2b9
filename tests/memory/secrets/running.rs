//! How the commands of `secret_exec` start and end.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use insta::assert_snapshot;
use rustix::process::{Pid, Signal, kill_process, kill_process_group, test_kill_process_group};
use serde_json::{Value, json};

use crate::support::{Mcp, Sandbox, eventually};

const START_CHILD: &str = "sleep 600 & echo $! > pid.new; mv pid.new pid";

fn has_ended(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap();
    state.stdout.trim_ascii().first().is_none_or(|state| *state == b'Z')
}

/// A server as Codex starts it, in a process group of its own.
fn server_of_codex(sandbox: &Sandbox) -> Mcp {
    let mut command = sandbox.command(&["mcp", "-H", "codex"]);
    command.process_group(0).env("AWS_PROFILE", "staging");
    Mcp::start(command)
}

fn run(tools: &mut Mcp, command: &str) -> Value {
    tools.json("secret_exec", json!({"command": command, "secrets": {}}))
}

#[test]
fn a_command_and_its_children_end_with_their_time() {
    let sandbox = Sandbox::new();
    let arguments = json!({"command": format!("{START_CHILD}; wait"), "secrets": {}, "timeoutSeconds": 1});
    assert_eq!(sandbox.tools().json("secret_exec", arguments)["timedOut"], true);
    eventually(|| has_ended(&sandbox.read("code/app/pid")));
}

#[test]
fn they_end_with_their_server_which_then_leaves_its_group_empty() {
    for signal in [None, Some(Signal::INT), Some(Signal::TERM)] {
        let sandbox = Sandbox::new();
        let mut tools = server_of_codex(&sandbox);
        let arguments = json!({"command": format!("{START_CHILD}; wait"), "secrets": {}});
        tools.send("tools/call", json!({"name": "secret_exec", "arguments": arguments}));
        eventually(|| sandbox.path("code/app/pid").exists());
        let (child, server) = (sandbox.read("code/app/pid"), Pid::from_child(&tools.server));
        assert!(!has_ended(&child));
        match signal {
            Some(signal) => kill_process_group(server, signal).unwrap(),
            None => drop(tools.server.stdin.take()),
        }
        eventually(|| has_ended(&child) && has_ended(&server.to_string()));
        // The server has not been reaped, and would still count if it had stayed.
        assert!(test_kill_process_group(server).is_err());
    }
}

#[test]
fn they_end_when_the_harness_is_killed() {
    let sandbox = Sandbox::new();
    let mut harness = Command::new("cat").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut command = sandbox.command(&["mcp", "-H", "codex"]);
    command.process_group(0).stdin(harness.stdout.take().unwrap()).stdout(Stdio::null());
    let mut server = command.spawn().unwrap();
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let call = json!({"name": "secret_exec", "arguments": {"command": format!("{START_CHILD}; wait"), "secrets": {}}});
    for (id, method, params) in [(1, "initialize", hello), (2, "tools/call", call)] {
        let message = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        writeln!(harness.stdin.as_mut().unwrap(), "{message}").unwrap();
    }
    eventually(|| sandbox.path("code/app/pid").exists());

    kill_process(Pid::from_child(&harness), Signal::KILL).unwrap();
    eventually(|| has_ended(&sandbox.read("code/app/pid")) && server.try_wait().unwrap().is_some());
    harness.wait().unwrap();
}

#[test]
fn a_background_child_that_holds_the_output_is_ended_and_another_is_left() {
    let sandbox = Sandbox::new();
    let mut tools = sandbox.tools();
    assert_snapshot!(run(&mut tools, &format!("{START_CHILD}; echo started")), @r#"{"stdout":"started\n","stderr":"","code":0,"notes":["A background process still held the output after the command had ended. It was stopped, unless it had detached itself as `setsid` does. To keep one running, redirect its output to a file."]}"#);
    eventually(|| has_ended(&sandbox.read("code/app/pid")));

    run(&mut tools, &format!("bash -c 'set -m; {START_CHILD}'"));
    eventually(|| has_ended(&sandbox.read("code/app/pid")));

    let result = run(&mut tools, "sleep 600 > log 2>&1 & echo $!");
    let child = result["stdout"].as_str().unwrap().trim();
    assert!(!has_ended(child) && result["notes"].is_null());
    kill_process(Pid::from_raw(child.parse().unwrap()).unwrap(), Signal::KILL).unwrap();
}

#[test]
#[cfg(target_os = "linux")]
fn a_command_is_in_a_session_of_its_own_and_so_cannot_wait_for_the_terminal() {
    let result =
        run(&mut Sandbox::new().tools(), "test $(ps -o sid= -p $$) = $$ && ! (read answer < /dev/tty)");
    assert_eq!(result["code"], 0, "{result}");
}

#[test]
fn the_model_is_told_of_the_variables_that_codex_keeps_back() {
    let sandbox = Sandbox::new();
    let command = "REGION=eu; echo $AWS_PROFILE ${PULUMI_STACK:-none} $REGION $PWD $1 $name > /dev/null";
    let (mut of_codex, mut of_another) = (server_of_codex(&sandbox), sandbox.tools());
    assert_snapshot!(run(&mut of_codex, command)["notes"], @r#"["These variables were not set for the command, though your shell may have them: PULUMI_STACK. The user can add names to `prompt.toolEnv` in `agent.yaml`, and then run `signet install`."]"#);
    assert!(run(&mut of_another, command)["notes"].is_null());
    let own_names = "for F in a; do echo $F; done | awk '{print $NF}' | while read -r A B; do echo $B; done";
    assert!(run(&mut of_codex, own_names)["notes"].is_null());
    assert!(
        run(&mut of_codex, r#"MY_STAGE=x; echo "it's $STAGE""#)["notes"].to_string().contains(": STAGE.")
    );
    let warns = |tools: &mut Mcp| {
        tools.request("tools/list", json!({})).to_string().contains("only the usual proxies")
    };
    assert_eq!([warns(&mut of_codex), warns(&mut of_another)], [true, false]);
}

#[test]
fn a_command_gets_what_codex_sets_for_its_own_shell() {
    let sandbox = Sandbox::new();
    sandbox.write(".codex/config.toml", "[shell_environment_policy]\nset = {AWS_PROFILE = \"sandbox\"}\n");
    assert_eq!(run(&mut server_of_codex(&sandbox), "echo $AWS_PROFILE")["stdout"], "sandbox\n");
}
