//! `secret_exec` runs commands, so no harness lets it through more easily than its own shell.

use serde_json::json;

use crate::rig::{Harness, Terminal, User};

const OPENCLAW: &str = ".openclaw/openclaw.json";
const OPENCODE: &str = ".config/opencode/opencode.jsonc";
const OH_MY_PI: &str = ".omp/agent/config.yml";

pub fn a_secret_is_no_easier_to_use_than_the_shell(harness: Harness) {
    let user = User::new();
    user.install();
    user.ok_with(&["signet", "secret", "put", "TOKEN"], "correct-horse-battery");
    // What the model is told, if the turn goes on, and whether the command ran.
    let attempt = || {
        let args =
            json!({"command": "touch \"$HOME/ran\"; echo \"it is $TOKEN\"", "secrets": {"TOKEN": "TOKEN"}});
        let requests = user.start(harness, "use-it", [harness.call("secret_exec", args)]);
        let result = requests.get(1).map(|request| request.tool_result()).unwrap_or_default();
        (result, fs_err::remove_file(user.path("ran")).is_ok())
    };
    let assert_refused = |because: &str| {
        let (result, ran) = attempt();
        assert!(!ran && result.contains(because), "{result}");
    };
    let assert_runs = || {
        let (result, ran) = attempt();
        assert!(ran && result.contains("it is [REDACTED") && !result.contains("horse"), "{result}");
    };

    match harness {
        Harness::ClaudeCode => {
            assert_refused("haven't granted it");
            let allowed = json!({"permissions": {"allow": [harness.tool_name("secret_exec")]}});
            user.write(".claude/settings.json", allowed.to_string());
            assert_runs();
        }
        Harness::Codex => assert_refused("approval is unavailable"),
        Harness::OpenCode => {
            // With no one to ask, the run just stops.
            assert_refused("");
            user.edit(OPENCODE, "{", r#"{"permission": {"signet_secret_exec": "allow"},"#);
            assert_runs();
            user.edit(OPENCODE, r#""allow""#, r#""allow", "bash": {"touch *": "deny"}"#);
            assert_refused(if harness.is_opencode_2() { "Permission denied: shell" } else { "rule" });
        }
        Harness::OpenClaw => {
            assert_refused("approval unavailable");
            user.edit(OPENCLAW, "{", r#"{tools: {exec: {mode: "deny"}},"#);
            assert_refused("no shell");
        }
        Harness::Pi => {
            assert_refused("No one is here to approve");
            user.wrap("pi", "pi --signet-allow-commands");
            assert_runs();
            user.wrap("pi", "pi --signet-allow-commands --exclude-tools bash");
            assert_refused("no shell");
        }
        Harness::OhMyPi => {
            // By default its shell runs anything unasked.
            assert_runs();
            let defaults = user.read(OH_MY_PI);
            for limit in
                ["tools: {approval: {bash: prompt}}", "bash: {patterns: [{match: 'rm *', approval: deny}]}"]
            {
                user.write(OH_MY_PI, format!("{defaults}{limit}\n"));
                assert_refused("requires approval");
            }
        }
    }
}

pub fn an_approved_command_has_the_shells_selectors(harness: Harness) {
    let mut user = User::new();
    user.env.extend([("AWS_PROFILE", "staging".into()), ("no_proxy", "example.test".into())]);
    user.env.push(("PULUMI_STACK", "blue".into()));
    user.write(".agents/agent.yaml", "prompt: {toolEnv: [PULUMI_STACK]}");
    user.install();
    let server: serde_json::Value =
        serde_json::from_str(&user.ok(&["codex", "mcp", "get", "signet", "--json"])).unwrap();
    assert!(server["tool_timeout_sec"].as_f64() > Some(1_800.0), "{server}");
    let args = json!({"command": "echo \"$AWS_PROFILE, $no_proxy, $PULUMI_STACK\"", "secrets": {}});
    user.model.script([harness.call("secret_exec", args)]);
    let terminal = Terminal::open(&user, harness);
    terminal.submit("deploy-it");
    terminal.wait_for("Allow");
    terminal.press("Enter");
    let result = user.model.wait_for(|request| request.has("\"stdout")).tool_result();
    assert!(result.contains("staging, example.test, blue"), "{result}");
}
