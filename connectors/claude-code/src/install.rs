//! The plugin's files, and where Claude Code finds them.

use std::path::Path;

use serde_json::{Value, json};
use signet_harness::command_hook::{FRESH_STARTS, TIMEOUT};
use signet_harness::{Change, InstallError, Installation, Setup, plugin, shim};

use crate::places::{ID, TOOL_PREFIX};

/// Not `signet`: the TypeScript Signet left a link of that name among the skills.
const NAME: &str = "signet-briefing";

/// A plugin among the skills loads with no registration. But where that folder is a link, other
/// harnesses may share it, so the plugin gets a marketplace of its own.
fn uses_marketplace(config: &Path) -> bool {
    config.join("skills").is_symlink()
}

pub fn plugin_id(config: &Path) -> String {
    format!("signet@{}", if uses_marketplace(config) { NAME } else { "skills-dir" })
}

pub fn plan(config: &Path, setup: &Setup) -> Result<Installation, InstallError> {
    let (settings, id) = (config.join("settings.json"), plugin_id(config));
    let mut changes = if uses_marketplace(config) {
        marketplace(config, setup)
    } else {
        plugin_files(&config.join("skills").join(NAME), setup)
    };
    // A plugin among the skills is on unless the settings say otherwise.
    if uses_marketplace(config) || !setup.config(&settings)?["enabledPlugins"][&id].is_null() {
        changes.push(Change::set(&settings, &["enabledPlugins", &id], true));
    }
    Ok(Installation { changes, ..Installation::default() })
}

fn marketplace(config: &Path, setup: &Setup) -> Vec<Change> {
    let (root, settings) = (config.join(NAME), config.join("settings.json"));
    let listing = json!({
        "name": NAME,
        "owner": {"name": "Signet"},
        "plugins": [{"name": "signet", "source": "./signet"}],
    });
    let source = json!({"source": {"source": "directory", "path": root.to_string_lossy()}});
    let mut changes = plugin_files(&root.join("signet"), setup);
    changes.extend([
        Change::json_file(root.join(".claude-plugin/marketplace.json"), &listing),
        Change::set(&settings, &["extraKnownMarketplaces", NAME], source),
    ]);
    changes
}

fn plugin_files(folder: &Path, setup: &Setup) -> Vec<Change> {
    let manifest = plugin::manifest([("author", json!({"name": "Signet"}))]);
    let server = setup.argv(&["mcp", "-H", ID]);
    // Without `alwaysLoad` the model would have to search for the tools first.
    let servers = json!({"signet": {"command": server[0], "args": server[1..], "alwaysLoad": true}});
    let module = shim::filled(
        include_str!("../plugin/register.js"),
        &setup.argv(&["hook", "session-start", "-H", ID]),
    );
    vec![
        Change::json_file(folder.join(".claude-plugin/plugin.json"), &manifest),
        Change::json_file(folder.join(".mcp.json"), &json!({"mcpServers": servers})),
        Change::json_file(folder.join("hooks/hooks.json"), &hooks(setup)),
        Change::file(folder.join("hooks/register.js"), module),
    ]
}

fn hooks(setup: &Setup) -> Value {
    // With `args`, no shell sees the paths.
    let run = |event: &str| {
        let argv = setup.argv(&["hook", event, "-H", ID]);
        json!([{"type": "command", "command": argv[0], "args": argv[1..], "timeout": TIMEOUT}])
    };
    json!({
        "modules": ["./register.js"],
        "hooks": {
            "SessionStart": [{"matcher": FRESH_STARTS, "hooks": run("session-start")}],
            "SubagentStart": [{"hooks": run("session-start")}],
            "UserPromptSubmit": [{"hooks": run("user-prompt-submit")}],
            "PreToolUse": [{"matcher": format!("{TOOL_PREFIX}.*"), "hooks": run("tool-approval")}],
            // The module is asked for the next briefing as soon as the summary is there.
            "PreCompact": [{"hooks": run("compaction-complete")}],
            "Stop": [{"hooks": run("session-end")}],
            "SubagentStop": [{"hooks": run("session-end")}],
            // `Stop` does not fire for a turn that the user interrupts.
            "SessionEnd": [{"hooks": run("session-end")}],
        },
    })
}
