//! `signet doctor --live` proves delivery, and harms nothing.

use serde_json::{Value, json};

use crate::rig::{Harness, INSTRUCTIONS, User};

const CREDENTIAL: &str = "the-users-own-credential";

pub fn doctor_proves_delivery_and_sees_what_breaks_it(harness: Harness) {
    let mut user = User::new();
    keep_credentials_everywhere(&mut user);
    user.write_long_identity();
    user.ok(&["signet", "install", harness.id(), "--yes", "--offline"]);
    let settings =
        || Harness::ALL.map(|it| it.settings("")).concat().into_iter().map(|(path, _)| user.read(path));
    let settings_before: Vec<_> = settings().collect();

    let report = doctor(&user, &["--live", "--yes"]);
    assert_eq!((&report["live"], &report["problems"]), (&json!({harness.id(): "arrived"}), &json!([])));
    assert!(!report["notes"].to_string().contains("credential"), "{}", report["notes"]);
    assert_eq!(user.model.requests_served(), 0, "the user's own model was called");
    assert_eq!(settings().collect::<Vec<_>>(), settings_before);
    user.ok(&["signet", "session", "import", "--yes"]);
    assert_eq!(user.captured(), Vec::<Vec<String>>::new());
    assert!(!user.ok(&["signet", "project", "list"]).contains("live-check"));
    assert!(!user.files_under("").contains("only checks that instructions arrive"), "a session was kept");

    harness.break_unseen(&user);
    assert_eq!(doctor(&user, &[])["problems"], json!([]));
    let report = doctor(&user, &["--live", "--yes"]);
    assert_eq!(report["live"], json!({harness.id(): "failed"}));
    let problems = report["problems"].to_string();
    assert!(problems.contains("briefing") || problems.contains("not offered"), "{problems}");
}

pub fn doctor_is_not_led_to_another_model_by_a_wrapper(harness: Harness) {
    let user = User::new();
    user.ok(&["signet", "install", harness.id(), "--yes", "--offline"]);
    user.write(".agents/AGENTS.md", "If you do not see [signet active], say so at once.");
    let routing = format!("ANTHROPIC_BASE_URL={} ANTHROPIC_AUTH_TOKEN={CREDENTIAL}", user.model.url);
    user.wrap(
        "claude",
        &format!("env {routing} ANTHROPIC_API_KEY={CREDENTIAL} CLAUDE_CODE_USE_BEDROCK=1 claude"),
    );
    let report = doctor(&user, &["--live", "--yes"]);
    assert_eq!((&report["live"], &report["problems"]), (&json!({harness.id(): "arrived"}), &json!([])));
    assert!(!report["notes"].to_string().contains("credential"), "{}", report["notes"]);
    assert_eq!(user.model.requests_served(), 0, "the user's own model was called");

    user.write(".agents/agent.yaml", "prompt: {enabled: false}");
    let said = user.ok(&["signet", "doctor", "--live", "--yes"]);
    assert!(said.contains("live: claude-code: `AGENTS.md` and the tools arrived, once each"), "{said}");
}

pub fn doctor_sees_what_arrives_twice(harness: Harness) {
    let user = User::new();
    user.ok(&["signet", "install", harness.id(), "--yes", "--offline"]);
    let pasted = json!(format!("{}\n{INSTRUCTIONS}", user.briefing(harness, &[])));
    user.edit(
        ".codex/config.toml",
        "[analytics]",
        &format!("developer_instructions = {pasted}\n[analytics]"),
    );
    let problems = doctor(&user, &["--live", "--yes"])["problems"].to_string();
    for part in ["the briefing", "`AGENTS.md`"] {
        assert!(problems.contains(&format!("{part} arrived more than once")), "{problems}");
    }
}

fn keep_credentials_everywhere(user: &mut User) {
    let variables = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "MOCK_API_KEY", "OPENAI_API_KEY"];
    user.env.extend(variables.map(|name| (name, CREDENTIAL.into())));
    let env = json!({"ANTHROPIC_BASE_URL": user.model.url, "ANTHROPIC_AUTH_TOKEN": CREDENTIAL});
    user.write(
        ".claude/settings.json",
        json!({"env": env, "apiKeyHelper": format!("echo {CREDENTIAL}")}).to_string(),
    );
    user.write(".codex/auth.json", json!({"OPENAI_API_KEY": CREDENTIAL}).to_string());
}

fn doctor(user: &User, options: &[&str]) -> Value {
    let output = user.command(&[&["signet", "doctor", "--json"], options].concat()).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.success(), report["problems"] == json!([]), "{report}");
    report
}
