//! What the TypeScript Signet left in OpenClaw's configuration.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use signet_harness::{Host, InstallError, Leftover, Setup, old_hooks};

use crate::profile::Profile;

const PLUGIN_IDS: [&str; 4] =
    ["signet-memory-openclaw", "signet-memory", "@signetai/adapter-openclaw", "@signet/adapter-openclaw"];
const HOOK_FILES: [&str; 4] = ["HOOK.md", "handler.js", "package.json", "MIGRATION.md"];
const PAST_NAMES: [&str; 4] = ["openclaw", "clawdbot", "moldbot", "moltbot"];

pub fn leftovers(setup: &Setup) -> Result<Vec<Leftover>, InstallError> {
    let host = setup.host;
    let hook = setup.workspace.join("hooks/agent-memory");
    let mut found = Vec::from(HOOK_FILES.map(|file| Leftover::Path(hook.join(file))));
    found.push(Leftover::EmptyFolder(hook));
    let profiles = Profile::all(host);
    for Profile { state, config } in &profiles {
        found.push(Leftover::Path(state.join("extensions").join(PLUGIN_IDS[0])));
        found.extend(entries(config, &setup.config(config)?));
    }
    // OpenClaw does not read these now, so one that does not parse is no reason to stop.
    for file in past_configs(host).filter(|file| profiles.iter().all(|profile| profile.config != *file)) {
        found.extend(setup.config(&file).map(|config| entries(&file, &config)).unwrap_or_default());
    }
    Ok(found)
}

/// The old Signet patched every one that it found.
fn past_configs(host: &Host) -> impl Iterator<Item = PathBuf> {
    let state_home = host.path_var("XDG_STATE_HOME").unwrap_or_else(|| host.home.join(".local/state"));
    PAST_NAMES.into_iter().flat_map(move |name| {
        let folders =
            [host.home.join(format!(".{name}")), host.config_home().join(name), state_home.join(name)];
        folders.map(|folder| folder.join(format!("{name}.json")))
    })
}

fn entries(file: &Path, config: &Value) -> Vec<Leftover> {
    let is_old = |id: &str| PLUGIN_IDS.contains(&id);
    let plugins = &config["plugins"];
    let mut keys = vec![vec!["signet"], vec!["hooks", "internal", "entries", "signet-memory"]];
    keys.extend(
        PLUGIN_IDS.iter().flat_map(|id| ["entries", "installs"].map(|table| vec!["plugins", table, id])),
    );
    // These two switched off OpenClaw's own memory. Without them it is on.
    if plugins["slots"]["memory"].as_str().is_some_and(is_old) {
        keys.push(vec!["plugins", "slots", "memory"]);
        if config["agents"]["defaults"]["memorySearch"]["enabled"] == false {
            keys.push(vec!["agents", "defaults", "memorySearch", "enabled"]);
        }
    }

    let mut found = old_hooks::old_members(file, config, &["plugins"], is_old);
    found.extend(old_hooks::old_members(file, config, &["plugins", "load", "paths"], |path| {
        path.trim_end_matches(['/', '\\']).ends_with("@signetai")
    }));
    let allowed = plugins["allow"].as_array().filter(|allowed| !allowed.is_empty());
    if allowed.is_some_and(|allowed| allowed.iter().all(|id| id.as_str().is_some_and(is_old))) {
        // An empty list would allow every plugin.
        found.push(Leftover::value(file, &["plugins", "allow"], json!(["signet"])));
    } else {
        found.extend(old_hooks::old_members(file, config, &["plugins", "allow"], is_old));
    }
    for key in keys.iter().filter(|key| !key.iter().fold(config, |value, part| &value[part]).is_null()) {
        found.extend(Leftover::pruned(file, key));
    }
    found
}
