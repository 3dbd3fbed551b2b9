use serde_json::json;

use crate::rig::{Harness, Step, User};
pub fn probe(harness: Harness) {
    let mut user = User::new();
    user.env.push(("CLAUDE_CODE_ENABLE_TASKS", "1".into()));
    user.env.push(("CLAUDE_CODE_ENABLE_TODO_TOOLS", "1".into()));
    user.write(".claude/settings.json", r#"{"permissions":{"allow":["Bash","Write","Edit"]}}"#);
    user.edit(
        ".codex/config.toml",
        "model_provider",
        "sandbox_mode = \"danger-full-access\"\ntools.update_plan.enabled = true\nmodel_provider",
    );
    user.write(".gitconfig", "[user]\nname = A\nemail = a@example.com\n");
    user.install();
    let p = user.path(harness.project()).join("src/retry.rs");
    let mut script = harness.list_tasks("Write the retry", "Fix the test");
    script.extend([
        harness.shell("git init -q; git checkout -b fix-retry"),
        harness.write_file(&p, "CONTENT"),
        harness.shell("git add -A && git commit -m 'Add retry'"),
        harness.shell("echo OUTPUT; exit 3"),
    ]);
    script.push(match harness {
        Harness::ClaudeCode => {
            Step::call("Edit", json!({"file_path": p, "old_string": "CONTENT", "new_string": "NEW"}))
        }
        Harness::OpenCode => {
            Step::call("edit", json!({"filePath": p, "oldString": "CONTENT", "newString": "NEW"}))
        }
        Harness::OpenClaw => Step::call(
            "apply_patch",
            json!({"input": "*** Begin Patch\n*** Add File: b.txt\n+x\n*** End Patch"}),
        ),
        Harness::OhMyPi => Step::call("edit", json!({"i":"x","input": "[src/retry.rs#0000]\nPUT >$:\n+x"})),
        Harness::Codex => Step::call("exec", "text(await tools.request_user_input_async({}))".into()),
    });
    script.push(Step::say("first-reply"));
    user.start(harness, "first-prompt", script);
    user.resume(harness, "second-prompt", [harness.delegate("sub-task")]);
    panic!();
}
