//! A turn against the recording model, which an extension for that one turn registers as a provider.

use serde_json::json;
use signet_harness::live::{MODEL, PROVIDER};
use signet_harness::{LiveCheck, LiveTurn, Spawn};

pub fn turn(check: &LiveCheck) -> LiveTurn {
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
    LiveTurn::new(spawn)
        .file(extension, check.provider_extension())
        .file(config, settings)
        .without_network(check)
}
