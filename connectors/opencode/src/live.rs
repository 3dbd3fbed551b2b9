//! A turn against the recording model.

use serde_json::{Map, Value, json};
use signet_harness::live::{KEY, MODEL, PROVIDER};
use signet_harness::{LiveCheck, LiveTurn, Skipped, Spawn};

use crate::settings;

const INLINE_CONFIG: &str = "OPENCODE_CONFIG_CONTENT";

pub fn turn(check: &LiveCheck) -> Result<LiveTurn, Skipped> {
    if check.version.is_none() {
        return Err(Skipped("its version is not known, and OpenCode 1 and 2 are started differently".into()));
    }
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
    let spawn = Spawn::new(&["run", "--title", PROVIDER, "--model", &format!("{PROVIDER}/{MODEL}")])
        .flag(settings::own_server(check.version));
    Ok(LiveTurn::new(spawn)
        .var(INLINE_CONFIG, Value::from(config).to_string())
        .var("OPENCODE_DB", check.scratch.join("sessions.db"))
        .var("OPENCODE_AUTO_SHARE", "")
        .var("OPENCODE_DISABLE_AUTOUPDATE", "1"))
}
