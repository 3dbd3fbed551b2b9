//! The plugin's files, and its entry in OpenClaw's configuration.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use signet_harness::{Change, Grant, InstallError, Installation, Setup, ToolSummary, plugin, shim};

use crate::profile::Profile;

pub const ID: &str = "openclaw";

/// Without this OpenClaw refuses the hooks that brief and capture, yet reports the plugin as loaded.
const GRANT: [&str; 4] = ["entries", "signet", "hooks", "allowConversationAccess"];

pub fn plan(setup: &Setup) -> Result<Installation, InstallError> {
    let (mut changes, mut granted) = (Vec::new(), Vec::new());
    for profile in Profile::all(setup.host) {
        let table = PluginsTable::of(&profile, setup)?;
        changes.extend(plugin_files(&profile.state.join("extensions/signet"), setup));
        changes.push(Change::set(&table.file, &table.key(&["entries", "signet", "enabled"]), true));
        // An allow-list shuts out all that it does not name, so it is joined but never begun.
        if table.value["allow"].as_array().is_some_and(|allowed| !allowed.is_empty()) {
            changes.push(Change::include(&table.file, &table.key(&["allow"]), "signet"));
        }
        granted.push(Change::set(&table.file, &table.key(&GRANT), true));
    }
    let grant = Grant {
        allows: "read its conversations and add to its prompts".into(),
        changes: granted,
        by_hand: format!("run `openclaw config set plugins.{} true`", GRANT.join(".")),
    };
    let note =
        "`openclaw security audit --deep` lists Signet's plugin, because it starts the `signet` executable.";
    Ok(Installation { changes, grant: Some(grant), notes: vec![note.into()] })
}

/// The `plugins` table of a configuration, in whichever file holds it.
pub struct PluginsTable {
    pub file: PathBuf,
    prefix: Vec<&'static str>,
    pub value: Value,
}

impl PluginsTable {
    pub fn of(profile: &Profile, setup: &Setup) -> Result<Self, InstallError> {
        let host = setup.host;
        let value = setup.config(&profile.config)?["plugins"].clone();
        let mut table = Self { file: profile.config.clone(), prefix: vec!["plugins"], value };
        // Keys beside an `$include` are merged over it, so only a lone one is followed.
        if table.value.as_object().is_some_and(|keys| keys.len() == 1)
            && let Some(included) = table.value["$include"].as_str()
        {
            let file = host.resolve(included, profile.config.parent().unwrap_or(&profile.state));
            table = Self { value: setup.config(&file)?, file, prefix: Vec::new() };
        }
        Ok(table)
    }

    fn key(&self, rest: &[&'static str]) -> Vec<&'static str> {
        [&self.prefix, rest].concat()
    }
}

fn plugin_files(folder: &Path, setup: &Setup) -> [Change; 5] {
    let package = json!({
        "name": plugin::NAME,
        "version": plugin::VERSION,
        "type": "module",
        "openclaw": {"extensions": ["./index.js"]},
    });
    let workspace = setup.workspace.display().to_string();
    [
        shim::file(folder, setup, ID),
        Change::file(folder.join("turns.js"), include_str!("../plugin/turns.js")),
        Change::file(folder.join("index.js"), shim::filled(include_str!("../plugin/index.js"), &[workspace])),
        Change::json_file(folder.join("package.json"), &package),
        Change::json_file(folder.join("openclaw.plugin.json"), &manifest(setup.tools)),
    ]
}

fn manifest(tools: &[ToolSummary]) -> Value {
    let metadata = tools.iter().map(|tool| {
        // A tool profile hides the plugin tools that do not name it. These two have the shell.
        let with_shell = json!(["coding", "full"]);
        let all = json!(["minimal", "messaging", "coding", "full"]);
        (shim::native_name(tool.name), json!({"profiles": if tool.runs_commands { with_shell } else { all }}))
    });
    let metadata: Map<_, _> = metadata.collect();
    json!({
        "id": plugin::NAME,
        "name": "Signet",
        "description": plugin::DESCRIPTION,
        "activation": {"onStartup": true},
        "configSchema": {"type": "object", "additionalProperties": false},
        "contracts": {"tools": metadata.keys().collect::<Vec<_>>()},
        "toolMetadata": metadata,
    })
}
