//! A turn against the recording model. OpenClaw takes providers only from its configuration, and runs no local
//! turn beside a gateway. So the turn has a state folder of its own, with no login in it, and a copy of those of
//! the user's settings that bear on delivery.

use serde_json::{Map, Value, json};
use signet_harness::live::{KEY, MODEL, PROVIDER};
use signet_harness::{Input, LiveCheck, LiveTurn, Skipped, Spawn, files};

use crate::install::PluginsTable;
use crate::profile::Profile;

const COPIED: [&str; 4] = ["hooks", "mcp", "skills", "tools"];
/// Of an agent's settings. The others choose models, runtimes, schedules and places.
const COPIED_OF_AGENT: [&str; 4] =
    ["bootstrapMaxChars", "bootstrapTotalMaxChars", "contextInjection", "tools"];

pub fn turn(check: &LiveCheck) -> Result<LiveTurn, Skipped> {
    let profile = Profile::active(check.setup.host);
    let own = check.setup.config(&profile.config)?;
    let mut config = copy(&own, &COPIED);
    config["plugins"] = plugins(&profile, check)?;
    config["agents"] = agents(&own["agents"], &profile, check);
    if [&own["$include"], &own["agents"]["$include"]].iter().any(|it| !it.is_null()) || has_include(&config) {
        return Err(Skipped("its configuration uses `$include`, which a copy cannot follow".into()));
    }
    let model = json!({"id": MODEL, "name": MODEL, "contextWindow": 1_000_000, "maxTokens": 4096});
    let provider =
        json!({"baseUrl": check.model_url, "apiKey": KEY, "api": "anthropic-messages", "models": [model]});
    config["models"] = json!({"providers": {PROVIDER: provider}});
    config["logging"] = json!({"file": check.scratch.join("openclaw.log").to_string_lossy()});

    let (state, file) = (check.scratch.join("state"), check.scratch.join("openclaw.json"));
    let spawn = Spawn::new(&["--log-level", "warn", "agent", "--local", "--session-key", PROVIDER]);
    Ok(LiveTurn::new(Spawn { input: Input::File("--message-file="), ..spawn })
        .var("OPENCLAW_STATE_DIR", state)
        .var("OPENCLAW_CONFIG_PATH", &file)
        .var("OPENCLAW_AGENT_DIR", "")
        .file(file, config)
        .without_network(check))
}

/// The user's own, which are loaded from where they lie.
fn plugins(profile: &Profile, check: &LiveCheck) -> Result<Value, Skipped> {
    let mut plugins =
        Value::from(PluginsTable::of(profile, check.setup)?.value.as_object().cloned().unwrap_or_default());
    let mut paths = plugins["load"]["paths"].as_array().cloned().unwrap_or_default();
    for folder in files::entries(&profile.state.join("extensions")) {
        if folder.join("openclaw.plugin.json").is_file() {
            paths.push(folder.to_string_lossy().into());
        }
    }
    plugins["load"] = json!({"paths": paths});
    Ok(plugins)
}

fn agents(own: &Value, profile: &Profile, check: &LiveCheck) -> Value {
    let mut defaults = copy(&own["defaults"], &COPIED_OF_AGENT);
    defaults["model"] = json!({"primary": format!("{PROVIDER}/{MODEL}")});
    defaults["skipBootstrap"] = true.into();
    // Where the workspace is Signet's, OpenClaw reads `AGENTS.md` itself, and so could double it.
    let is_shared = files::same(&profile.workspace(check.setup), check.setup.workspace);
    let workspace = if is_shared { check.setup.workspace.into() } else { check.scratch.join("workspace") };
    defaults["workspace"] = workspace.to_string_lossy().into();
    match &own["entries"]["main"] {
        Value::Null => json!({"defaults": defaults}),
        main => json!({"defaults": defaults, "entries": {"main": copy(main, &COPIED_OF_AGENT)}}),
    }
}

fn copy(table: &Value, keys: &[&str]) -> Value {
    let present = keys.iter().filter_map(|key| Some((key.to_string(), table.get(key)?.clone())));
    present.collect::<Map<_, _>>().into()
}

fn has_include(value: &Value) -> bool {
    value.as_object().is_some_and(|table| table.contains_key("$include") || table.values().any(has_include))
}
