//! `signet run`, `signet dispatch` and the dispatch tool.

use serde_json::json;

use crate::rig::{Harness, Request, Step, Terminal, User};

/// 200 KB, with all that breaks a command line.
fn long_message() -> String {
    let lines =
        (0..4_000).map(|number| format!("line {number:04}: \"double\" 'single' `tick` $HOME \\ é tail"));
    format!("--help me\n{}", lines.collect::<Vec<_>>().join("\n"))
}

pub fn run_and_dispatch_reach_the_harness(harness: Harness) {
    let user = User::new();
    user.install();
    let other = if harness == Harness::ClaudeCode { Harness::Codex } else { Harness::ClaudeCode };
    user.start(other, "said-in-this-project", []);
    let mut elsewhere = user.command(&[other.turn("", false), vec!["said-in-another-project"]].concat());
    elsewhere.current_dir(user.repository("code/other"));
    user.finish(elsewhere, "");

    let message = long_message();
    user.model.script([Step::say("All of it arrived.")]);
    assert_eq!(user.ok_with(&["signet", "run", harness.id(), "-"], &message).trim(), "All of it arrived.");
    let request = &user.model.requests()[0];
    request.assert_count(&format!("[Current Message]\n{message}"), 1);
    request.assert_count("[signet active]", 1);
    request.assert_count("user: said-in-this-project", 1);
    request.assert_count("said-in-another-project", 0);

    user.model.script([]);
    user.ok(&["signet", "run", harness.id(), "--resume", "and-then"]);
    let request = &user.model.requests()[0];
    assert!(request.has("All of it arrived.") && request.has("and-then"));
    request.assert_count("[Recent Context]", 1);
    request.assert_count("[signet active]", 1);

    let transcripts = user.files_under(".agents/sessions");
    assert!(transcripts.contains("line 0001") && !transcripts.contains("[Recent Context]"));

    dispatch(&user, harness);
}

/// The agent's role, scope and project must each reach the hook.
pub fn dispatch(user: &User, harness: Harness) {
    const APPENDIX: &str = "Look hardest at {{error}} handling.";
    let scopes = "prompt:\n  scopes:\n    agent:\n      reviewer: {persona: \"You review {{project}}.\"}\n";
    user.write(".agents/agent.yaml", scopes);
    user.write(".agents/SOUL.md", "Only the lead has a soul.");
    let message = long_message();
    user.write(".agents/skills/review/SKILL.md", format!("---\nname: review\n---\n{message}\n"));
    user.ok(&["signet", "agent", "add", "reviewer", "--harness", harness.id(), "--appendix", APPENDIX]);
    let briefing =
        user.ok(&["signet", "prompt", "--harness", harness.id(), "--agent", "reviewer", "--role", "worker"]);
    assert!(briefing.contains("You review") && !briefing.contains("Only the lead"));

    user.model.script([]);
    user.ok(&["signet", "dispatch", "--agent", "reviewer", "--skill", "review"]);
    let request = user.model.wait_for(|request| request.has(APPENDIX));
    request.assert_briefed(briefing.trim_end());
    request.assert_count(&format!("{message}\n\n## Agent-specific guidance\n\n{APPENDIX}"), 1);
    request.assert_count("[Recent Context]", 0);
}

pub fn a_dispatch_leaves_the_sandbox_by_the_tool_once_approved(harness: Harness) {
    const TASK: &str = "Review the last commit.";
    let user = User::new();
    user.install();
    user.ok(&["signet", "agent", "add", "reviewer", "--harness", "claude-code"]);
    // The sandbox would let commands write to all of the temporary folder, which holds this home.
    let settings = user.read(".codex/config.toml");
    user.write(".codex/config.toml", settings + "\n[sandbox_workspace_write]\nexclude_slash_tmp = true\n");
    let in_shell = json!({"cmd": "signet dispatch --agent reviewer --task x", "login": false});
    user.model.script([
        Step::call("exec", format!("text(await tools.exec_command({in_shell}))").into()),
        harness.call("agent_dispatch", json!({"agent": "reviewer", "task": TASK})),
        Step::say("The commit is sound."),
    ]);
    let terminal = Terminal::run(&user, &[harness.interface(), &["--sandbox", "workspace-write"]].concat());
    terminal.wait_for(harness.sign_of_readiness());
    terminal.submit("have-it-reviewed");

    terminal.wait_for("Allow");
    let requests = user.model.requests();
    assert_eq!(requests.len(), 2, "the agent has started unasked");
    assert!(requests[1].tool_result().contains("sandbox, that forbids it"), "{}", requests[1].tool_result());
    terminal.press("Enter");

    let lead = user.model.wait_for(|request| request.has("The commit is sound."));
    assert!(lead.has("have-it-reviewed"));
    let worker = &user.model.requests()[2];
    worker.assert_count(TASK, 1);
    worker.assert_count("[signet active]", 1);
    assert!(!worker.tools().contains("agent_dispatch"));
}

pub fn the_dispatch_tool_is_no_easier_to_use_than_the_shell(harness: Harness) {
    const TASK: &str = "Review the last commit.";
    let user = User::new();
    user.install();
    user.ok(&["signet", "agent", "add", "reviewer", "--harness", "claude-code"]);
    let call = || [harness.call("agent_dispatch", json!({"agent": "reviewer", "task": TASK}))];
    let has_run = |requests: &[Request]| requests.iter().any(|it| it.has(TASK) && !it.has("hand-it-over"));
    let requests = user.start(harness, "hand-it-over", call());
    assert!(requests[0].tools().contains(&harness.tool_name("agent_dispatch")));
    // By default oh-my-pi's shell runs anything unasked.
    assert_eq!(has_run(&requests), harness == Harness::OhMyPi);

    let allowed = match harness {
        Harness::ClaudeCode => {
            let settings = json!({"permissions": {"allow": [harness.tool_name("agent_dispatch")]}});
            user.write(".claude/settings.json", settings.to_string());
            user.start(harness, "hand-it-over", call())
        }
        Harness::OpenCode => {
            user.edit(
                ".config/opencode/opencode.jsonc",
                "{",
                r#"{"permission": {"signet_agent_dispatch": "allow"},"#,
            );
            user.start(harness, "hand-it-over", call())
        }
        // A fork is a thread of its own as a subagent is, and yet a lead.
        Harness::Codex => {
            let table = r#"[plugins."signet@signet-briefing".mcp_servers.signet.tools.agent_dispatch]"#;
            let settings = user.read(".codex/config.toml");
            user.write(".codex/config.toml", format!("{settings}\n{table}\napproval_mode = \"approve\"\n"));
            let original = user.json(&["session", "list", "--json"])[0]["key"].take();
            user.model.script(call());
            user.ok(&["codex", "exec", "fork", original.as_str().unwrap(), "hand-it-over"]);
            user.model.requests()
        }
        Harness::Pi => {
            user.wrap("pi", "pi --signet-allow-commands");
            user.start(harness, "hand-it-over", call())
        }
        Harness::OpenClaw | Harness::OhMyPi => return,
    };
    assert!(has_run(&allowed), "{}", allowed[1].tool_result());
}
