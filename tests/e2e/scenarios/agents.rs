//! `signet run` and `signet dispatch`.

use crate::rig::{Harness, Step, User};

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
