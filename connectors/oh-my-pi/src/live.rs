//! A turn against the recording model, which an extension for that one turn registers as a provider.

use serde_json::json;
use signet_harness::live::{KEY, MODEL, PROVIDER};
use signet_harness::{LiveCheck, LiveTurn, Spawn};

pub fn turn(check: &LiveCheck) -> LiveTurn {
    let model = json!({
        "id": MODEL,
        "name": MODEL,
        "reasoning": false,
        "input": ["text"],
        "cost": {"input": 0, "output": 0, "cacheRead": 0, "cacheWrite": 0},
        "contextWindow": 1_000_000,
        "maxTokens": 4096,
    });
    let provider =
        json!({"baseUrl": check.model_url, "apiKey": KEY, "api": "anthropic-messages", "models": [model]});
    let registration = format!("export default (pi) => pi.registerProvider({PROVIDER:?}, {provider});\n");
    // Each of these would call one of the user's own models.
    let settings = json!({
        "advisor": {"enabled": false},
        "autolearn": {"enabled": false},
        "memory": {"backend": "off"},
        "prewalk": {"enabled": false},
        "retry": {"enabled": false},
    });

    let [extension, config] = ["provider.mjs", "config.yml"].map(|name| check.scratch.join(name));
    let spawn =
        Spawn::new(&["--print", "--no-session", "--no-title", "--model", &format!("{PROVIDER}/{MODEL}")])
            .with(&[
                "--extension".into(),
                extension.clone().into(),
                "--config".into(),
                config.clone().into(),
            ]);
    LiveTurn::new(spawn).file(extension, registration).file(config, settings).without_network(check)
}
