//! What Signet writes for Windows, run in a real PowerShell on any system. `cargo xtask powershell` provides one.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use signet_harness::{Change, ConfigFiles, Connector, InstallError, Setup, System};

use super::windows_host;
use crate::support::{SIGNET, Sandbox};

/// Each is part of some user's name, and means something to PowerShell.
const FOLDERS: [&str; 3] = ["Program Files (x86)", "O'Neil’s $HOME; `n & [co] #1", "‘quoted’ @{x} 100%"];

struct NoFiles;

impl ConfigFiles for NoFiles {
    fn data(&self, _path: &Path) -> Result<Value, InstallError> {
        Ok(Value::Null)
    }
}

/// The command that Codex is given on Windows for the start of a session.
fn codex_start_hook(sandbox: &Sandbox, executable: PathBuf, workspace: &Path) -> String {
    let host = &windows_host(sandbox, &[]);
    let setup = Setup {
        host,
        executable,
        workspace,
        is_default_workspace: false,
        tools: &[],
        tool_env: &Default::default(),
        files: &NoFiles,
    };
    for change in signet_codex::Codex.installation(&setup).unwrap().changes {
        if let Change::File { path, text } = change
            && path.ends_with("hooks.json")
        {
            let file: Value = serde_json::from_str(&text).unwrap();
            return file["hooks"]["SessionStart"][0]["hooks"][0]["command"].as_str().unwrap().into();
        }
    }
    panic!("Codex gets no hooks");
}

/// What `line` prints in each PowerShell that is here, called as Codex calls it.
fn run_in_each(sandbox: &Sandbox, line: &str, stdin: &str) -> Vec<String> {
    let shells: Vec<_> = ["pwsh", "powershell"].into_iter().flat_map(which::which).collect();
    assert!(!shells.is_empty(), "no PowerShell is on `PATH`");
    let run = |shell| {
        let mut command = sandbox.command_of(shell, &["-NoProfile", "-Command", line]);
        command.env("POWERSHELL_TELEMETRY_OPTOUT", "1");
        sandbox.finish(command, stdin).success()
    };
    shells.iter().map(run).collect()
}

#[test]
#[ignore = "needs PowerShell"]
fn codexs_hook_briefs_a_session_from_a_path_with_spaces_and_quotes() {
    let sandbox = Sandbox::new();
    for folder in FOLDERS {
        let soul = format!("Grüße aus 東京, from {folder}.");
        sandbox.write(&format!("{folder}/SOUL.md"), &soul);
        let exe = sandbox.path(format!("{folder}/signet{EXE_SUFFIX}"));
        sandbox.copy_executable(SIGNET, &exe);
        let line = codex_start_hook(&sandbox, exe, &sandbox.path(folder));

        // Only a hook that reads its input answers with this event's name.
        let payload = json!({"session_id": "s", "hook_event_name": "SubagentStart"});
        for printed in run_in_each(&sandbox, &line, &payload.to_string()) {
            let output = &serde_json::from_str::<Value>(&printed).expect(&line)["hookSpecificOutput"];
            assert_eq!(output["hookEventName"], "SubagentStart", "{line}");
            assert!(output["additionalContext"].as_str().unwrap().contains(&soul), "{line}: {printed}");
        }
    }
}

#[test]
#[ignore = "needs PowerShell"]
fn a_printed_command_runs_in_its_folder() {
    let sandbox = Sandbox::new();
    let project = sandbox.repository(FOLDERS[1]);
    let argv = [SIGNET, "remember", "It’s 'kept' at $5 -x.y"];
    run_in_each(&sandbox, &System::Windows.command_line_in(project.to_str().unwrap(), &argv), "");

    let mut recall = sandbox.command(&["recall", "kept"]);
    recall.current_dir(project);
    assert!(sandbox.finish(recall, "").success().contains(argv[2]));
    assert!(!sandbox.ok(&["recall", "kept"]).contains(argv[2]));
}

#[test]
fn a_plain_path_needs_no_quotes_so_that_cmd_can_run_it_too() {
    let executable = r"C:\Users\ada\.cargo\bin\signet.exe".into();
    assert_eq!(
        codex_start_hook(&Sandbox::new(), executable, Path::new(r"D:\agents")),
        r"C:\Users\ada\.cargo\bin\signet.exe hook session-start -H codex --path D:\agents"
    );
}
