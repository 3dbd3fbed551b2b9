//! Why OpenClaw would drop or double the briefing without a word.

use std::path::Path;

use serde_json::Value;
use signet_core::connector::Ailment;
use signet_core::files;
use signet_core::install::{InstallError, Setup};

use crate::install::PluginsTable;
use crate::profile::Profile;

pub fn ailments(setup: &Setup) -> Result<Vec<Ailment>, InstallError> {
    let mut found = Vec::new();
    for profile in Profile::all(&setup.signet.host) {
        found.extend(plugin_ailments(&profile, setup)?);
        found.extend(workspace_ailment(&profile, setup)?);
    }
    Ok(found)
}

fn plugin_ailments(profile: &Profile, setup: &Setup) -> Result<Vec<Ailment>, InstallError> {
    let host = &setup.signet.host;
    let PluginsTable { file, value: plugins, .. } = PluginsTable::of(profile, setup)?;
    let setting = |problem: &str, key: &str| Ailment::setting(problem, key, &file, host);
    let names_us = |list: &Value| list.as_array().is_some_and(|ids| ids.iter().any(|id| id == "signet"));
    let (entry, folder) = (&plugins["entries"]["signet"], profile.state.join("extensions/signet"));
    let mut found = Vec::new();
    if plugins["enabled"] == false {
        found.push(setting("all plugins are turned off", "plugins.enabled"));
    }
    if entry["enabled"] == false {
        found.push(Ailment::until_reinstalled("the plugin is disabled"));
    }
    if plugins["allow"].get(0).is_some() && !names_us(&plugins["allow"]) {
        found.push(Ailment::until_reinstalled("`plugins.allow` leaves out Signet, so its hooks do not run"));
    }
    if names_us(&plugins["deny"]) {
        found.push(Ailment::member("the plugin is barred", "signet", "plugins.deny", &file, host));
    }
    if entry["hooks"]["allowPromptInjection"] == false {
        found.push(setting(
            "the plugin may not add to prompts",
            "plugins.entries.signet.hooks.allowPromptInjection",
        ));
    }
    for path in plugins["load"]["paths"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        let copy = host.resolve(path, &profile.state);
        let is_signet =
            setup.config(&copy.join("openclaw.plugin.json")).is_ok_and(|manifest| manifest["id"] == "signet");
        if is_signet && !files::same(&copy, &folder) {
            let problem = "the plugin is installed twice, and the other may load in its place";
            found.push(Ailment::member(problem, path, "plugins.load.paths", &file, host));
        }
    }
    if is_world_writable(&folder) {
        let problem = "anyone may write to the plugin's folder, so OpenClaw refuses it";
        found.push(Ailment::new(problem, format!("chmod o-w {}", host.show(&folder))));
    }
    Ok(found)
}

/// Where the workspace is Signet's too, the plugin needs an internal hook to drop OpenClaw's copies.
fn workspace_ailment(profile: &Profile, setup: &Setup) -> Result<Option<Ailment>, InstallError> {
    let (host, config) = (&setup.signet.host, setup.config(&profile.config)?);
    let workspace =
        config["agents"]["defaults"]["workspace"].as_str().map(|path| host.resolve(path, &host.home));
    let is_shared = workspace.is_some_and(|workspace| files::same(&workspace, setup.signet.workspace.root()));
    let problem = "internal hooks are turned off, so OpenClaw's own copy of `USER.md` reaches guests";
    Ok((is_shared && config["hooks"]["internal"]["enabled"] == false)
        .then(|| Ailment::setting(problem, "hooks.internal.enabled", &profile.config, host)))
}

fn is_world_writable(folder: &Path) -> bool {
    #[cfg(unix)]
    return fs_err::metadata(folder).is_ok_and(|it| std::os::unix::fs::MetadataExt::mode(&it) & 0o002 != 0);
    #[cfg(not(unix))]
    return false;
}
