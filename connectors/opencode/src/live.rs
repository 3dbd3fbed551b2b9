//! A turn against the recording model.

use serde_json::{Map, Value, json};
use signet_harness::live::{KEY, MODEL, PROVIDER};
use signet_harness::{LiveCheck, LiveTurn, Skipped, Spawn, version};

const INLINE_CONFIG: &str = "OPENCODE_CONFIG_CONTENT";

pub fn turn(check: &LiveCheck) -> Result<LiveTurn, Skipped> {
    let Some(version) = check.version else {
        return Err(Skipped("its version is not known, and OpenCode 1 and 2 are started differently".into()));
    };
    let mut config: Map<String, Value> =
        serde_json::from_str(check.setup.host.var(INLINE_CONFIG).unwrap_or("{}"))
            .map_err(|_| Skipped(format!("`{INLINE_CONFIG}` is not plain JSON")))?;
    let provider = json!({
        "npm": "@ai-sdk/anthropic",
        "options": {"baseURL": format!("{}/v1", check.model_url), "apiKey": KEY},
        "models": {MODEL: {"limit": {"context": 1_000_000, "output": 4096}}},
    });
    config.insert("provider".into(), json!({PROVIDER: provider}));
    config.insert("enabled_providers".into(), json!([PROVIDER]));
    // Automatic sharing would upload the session.
    config.insert("share".into(), "disabled".into());

    // With a title, no second model is asked for one.
    let mut spawn = Spawn::new(&["run", "--title", PROVIDER, "--model", &format!("{PROVIDER}/{MODEL}")]);
    if version::major(version) >= 2 {
        // Its background service has not got these variables.
        spawn.args.push("--standalone".into());
    }
    Ok(LiveTurn::new(spawn)
        .var(INLINE_CONFIG, Value::from(config).to_string())
        .var("OPENCODE_DB", check.scratch.join("sessions.db"))
        .var("OPENCODE_AUTO_SHARE", "")
        .var("OPENCODE_DISABLE_AUTOUPDATE", "1"))
}
