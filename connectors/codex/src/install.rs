//! A local marketplace with one plugin, laid out as `codex plugin add` would leave it.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use signet_harness::{Change, Grant, InstallError, Installation, Setup, plugin};

use crate::names::{ID, MARKETPLACE, PLUGIN};
use crate::{forwarded, hooks};

/// In seconds: a little over the longest that a tool runs. Codex would cut a call off at 300.
const TOOL_TIMEOUT: u32 = 31 * 60;

pub fn plan(home: &Path, setup: &Setup) -> Result<Installation, InstallError> {
    // Codex looks here for a marketplace that has no `source`, so `config.toml` needs no path of this machine.
    let (root, config) = (home.join(".tmp/marketplaces").join(MARKETPLACE), home.join("config.toml"));
    let listing = json!({
        "name": MARKETPLACE,
        "plugins": [{"name": "signet", "source": {"source": "local", "path": "./signet"}}],
    });
    let mut changes = vec![Change::json_file(root.join(".agents/plugins/marketplace.json"), &listing)];
    let mut is_cache_current = true;
    for (name, content) in plugin_files(setup) {
        // Codex lists the marketplace's copy and runs the cached one.
        let cached = cached_plugin(home).join(name);
        is_cache_current &= setup.config(&cached).is_ok_and(|found| found == content);
        changes
            .extend([root.join("signet").join(name), cached].map(|path| Change::json_file(path, &content)));
    }
    changes.extend([
        Change::set(&config, &["marketplaces", MARKETPLACE], json!({})),
        Change::set(&config, &["plugins", PLUGIN, "enabled"], true),
    ]);
    Ok(Installation { changes, grant: Some(approval(&config, is_cache_current, setup)?), notes: Vec::new() })
}

pub fn cached_plugin(home: &Path) -> PathBuf {
    home.join("plugins/cache").join(MARKETPLACE).join("signet").join(plugin::VERSION)
}

/// The plugin's files.
pub fn plugin_files(setup: &Setup) -> [(&'static str, Value); 3] {
    let argv = setup.argv(&["mcp", "-H", ID]);
    // Codex would ask before each of these, and `codex exec` would refuse them.
    let revising = setup.tools.iter().filter(|tool| tool.revises);
    let approved = revising.map(|tool| (tool.name.to_owned(), json!({"approval_mode": "approve"})));
    let server = json!({
        "command": argv[0],
        "args": argv[1..],
        "env_vars": forwarded::variables(setup.tool_env),
        "tools": approved.collect::<Map<_, _>>(),
        "tool_timeout_sec": TOOL_TIMEOUT,
        // Otherwise the first request names none of the tools.
        "omit_tools_from": ["deferred"],
    });
    [
        (".codex-plugin/plugin.json", plugin::manifest([])),
        (".mcp.json", json!({"mcpServers": {"signet": server}})),
        ("hooks/hooks.json", hooks::file(setup)),
    ]
}

fn approval(config: &Path, is_cache_current: bool, setup: &Setup) -> Result<Grant, InstallError> {
    let current = setup.config(config)?;
    let changes = hooks::HANDLERS.iter().map(|handler| {
        let (key, hash) = (handler.approval_key(), handler.trusted_hash(setup));
        let state = &current["hooks"]["state"][&key];
        // An approval given in Codex also holds a hash of the plugin's folder. It stays while it
        // stands, and goes with the rest once it is stale.
        if is_cache_current && state["trusted_hash"] == hash && state["enabled"] != false {
            Change::set(config, &["hooks", "state", &key, "trusted_hash"], hash)
        } else {
            Change::set(config, &["hooks", "state", &key], json!({"trusted_hash": hash}))
        }
    });
    Ok(Grant {
        allows: "approve its hooks, so that `signet hook` runs when a session starts and around each turn"
            .into(),
        changes: changes.collect(),
        by_hand: "start `codex` and choose \"Trust all and continue\" when it shows Signet's hooks".into(),
    })
}
