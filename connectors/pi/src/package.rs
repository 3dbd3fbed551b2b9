//! The plugin, as a local package. One among pi's `extensions` would be hidden by an ignore file or an `index.js`
//! there, and would be loaded by any fork of pi that shares the folder.

use std::path::Path;

use serde_json::{Value, json};
use signet_harness::row::items;
use signet_harness::{Change, InstallError, Setup, files, plugin, shim};

use crate::folders::SETTINGS;

const FOLDER: &str = "signet-briefing";
pub const SCRIPT: &str = "index.js";

pub fn changes(agent: &Path, setup: &Setup, harness: &str) -> Result<Vec<Change>, InstallError> {
    let folder = agent.join(FOLDER);
    let manifest = plugin::manifest([("type", json!("module")), ("pi", json!({"extensions": [SCRIPT]}))]);
    let mut changes = vec![
        shim::file(&folder, setup, harness),
        Change::file(folder.join(SCRIPT), include_str!("../plugin/index.js")),
        Change::json_file(folder.join("package.json"), &manifest),
    ];
    // `pi config` turns our entry into a table, which is then the user's.
    if listing(agent, setup)?.is_none_or(|(_, entry)| entry == FOLDER) {
        changes.push(Change::include(&agent.join(SETTINGS), &["packages"], FOLDER));
    }
    Ok(changes)
}

/// The entry of `packages` by which pi loads the plugin, and its place in that list.
pub fn listing(agent: &Path, setup: &Setup) -> Result<Option<(usize, Value)>, InstallError> {
    let is_ours = |entry: &Value| {
        let source = entry.as_str().or(entry["source"].as_str());
        source.is_some_and(|source| files::same(&setup.host.resolve(source, agent), &agent.join(FOLDER)))
    };
    let settings = setup.config(&agent.join(SETTINGS))?;
    Ok(items(&settings["packages"]).iter().cloned().enumerate().find(|(_, entry)| is_ours(entry)))
}
