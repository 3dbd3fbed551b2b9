//! A turn against the recording model. Claude Code has no provider of one's own, so every variable that
//! could choose another is overridden, in the environment and in the settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;
use signet_harness::{LiveCheck, LiveTurn, Skipped, Spawn, System, files, live};

use crate::places;

/// Where an administrator's settings lie on Linux, macOS and Windows. No flag overrides them.
const POLICY_FOLDERS: [&str; 3] =
    ["/etc/claude-code", "/Library/Application Support/ClaudeCode", r"C:\Program Files\ClaudeCode"];
/// A wrapper script may set these after us. Claude Code applies the settings last, so they are emptied there.
const OF_WRAPPERS: [&str; 5] = [
    "ANTHROPIC_CUSTOM_HEADERS",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_VERTEX",
];

pub fn turn(config: &Path, check: &LiveCheck) -> Result<LiveTurn, Skipped> {
    let (setup, host) = (check.setup, check.setup.host);
    check.refuse_managed_preferences("com.anthropic.claudecode")?;
    for file in policies(config) {
        let policy = setup.config(&file)?;
        let sets_variable =
            policy["env"].as_object().is_some_and(|env| env.keys().any(|name| chooses_provider(name)));
        if sets_variable || !policy["apiKeyHelper"].is_null() || !policy["forceLoginMethod"].is_null() {
            return Err(Skipped(format!("the policy in `{}` chooses its provider", host.show(&file))));
        }
    }

    let mut names: Vec<String> = host.env.keys().map(|name| name.to_string_lossy().into()).collect();
    for file in [config.join("settings.json"), places::state_file(host)] {
        names.extend(setup.config(&file)?["env"].as_object().into_iter().flat_map(|env| env.keys().cloned()));
    }
    let mut env: BTreeMap<_, _> =
        names.iter().filter(|name| chooses_provider(name)).map(|name| (&**name, "")).collect();
    env.extend(OF_WRAPPERS.map(|name| (name, "")));
    env.extend(live::PROXIES.map(|name| (name, check.model_url)));
    env.extend([
        ("ANTHROPIC_BASE_URL", check.model_url),
        ("ANTHROPIC_API_KEY", live::KEY),
        ("ANTHROPIC_AUTH_TOKEN", live::KEY),
        ("NO_PROXY", live::LOOPBACK),
        ("no_proxy", live::LOOPBACK),
    ]);

    let settings = check.scratch.join("settings.json");
    let spawn =
        Spawn::new(&["--print", "--no-session-persistence", "--settings"]).with(&[settings.clone().into()]);
    // Its own memory would leave a folder for the scratch project behind.
    let overrides = json!({"env": env, "apiKeyHelper": "", "autoMemoryEnabled": false});
    let turn = env.iter().fold(LiveTurn::new(spawn), |turn, (name, value)| turn.var(name, value));
    let turn = turn.file(settings, overrides);
    Ok(match host.system {
        // A policy may lie in the registry, which we do not read. With this, no settings route the session, not even ours.
        System::Windows => turn.var("CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST", "1"),
        System::Unix => turn,
    })
}

fn policies(config: &Path) -> Vec<PathBuf> {
    let mut policies = vec![config.join("remote-settings.json")];
    for folder in POLICY_FOLDERS.map(Path::new).into_iter().filter(|folder| folder.is_absolute()) {
        policies.push(folder.join("managed-settings.json"));
        policies.extend(files::below(&folder.join("managed-settings.d"), 0, &[".json"]));
    }
    policies
}

fn chooses_provider(variable: &str) -> bool {
    let prefixes =
        ["ANTHROPIC_", "CLAUDE_CODE_USE_", "CLAUDE_CODE_OAUTH_", "CLAUDE_CODE_HOST_", "CLAUDE_CODE_API_KEY_"];
    prefixes.iter().any(|prefix| variable.starts_with(prefix))
}
