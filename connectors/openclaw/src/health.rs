//! Why OpenClaw would drop or double the briefing without a word.

use std::path::Path;

use serde_json::Value;
use signet_harness::{Checkup, InstallError, files};

use crate::install::PluginsTable;
use crate::profile::Profile;

pub fn check(checkup: &mut Checkup) -> Result<(), InstallError> {
    for profile in Profile::all(checkup.setup.host) {
        check_plugin(&profile, checkup)?;
        check_workspace(&profile, checkup)?;
    }
    Ok(())
}

fn check_plugin(profile: &Profile, checkup: &mut Checkup) -> Result<(), InstallError> {
    let setup = checkup.setup;
    let PluginsTable { file, value: plugins, .. } = PluginsTable::of(profile, setup)?;
    let names_us = |list: &Value| list.as_array().is_some_and(|ids| ids.iter().any(|id| id == "signet"));
    let (ours, folder) = (&plugins["entries"]["signet"], profile.state.join("extensions/signet"));
    if plugins["enabled"] == false {
        checkup.setting("all plugins are turned off", "plugins.enabled", &file);
    }
    checkup.check_enabled(&ours["enabled"]);
    if plugins["allow"].get(0).is_some() && !names_us(&plugins["allow"]) {
        checkup.until_reinstalled("`plugins.allow` leaves out Signet, so its hooks do not run");
    }
    if names_us(&plugins["deny"]) {
        checkup.member("the plugin is barred", "signet", "plugins.deny", &file);
    }
    if ours["hooks"]["allowPromptInjection"] == false {
        checkup.setting(
            "the plugin may not add to prompts",
            "plugins.entries.signet.hooks.allowPromptInjection",
            &file,
        );
    }
    for path in plugins["load"]["paths"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        let copy = setup.host.resolve(path, &profile.state);
        let is_signet =
            setup.config(&copy.join("openclaw.plugin.json")).is_ok_and(|manifest| manifest["id"] == "signet");
        if is_signet && !files::same(&copy, &folder) {
            let message = "the plugin is installed twice, and the other may load in its place";
            checkup.member(message, path, "plugins.load.paths", &file);
        }
    }
    if is_world_writable(&folder) {
        let message = "anyone may write to the plugin's folder, so OpenClaw refuses it";
        checkup.problem(message, format!("chmod o-w {}", setup.host.show(&folder)));
    }
    Ok(())
}

/// Where the workspace is Signet's too, the plugin needs an internal hook to drop OpenClaw's copies.
fn check_workspace(profile: &Profile, checkup: &mut Checkup) -> Result<(), InstallError> {
    let workspace = checkup.setup.workspace;
    let config = checkup.setup.config(&profile.config)?;
    let is_shared = files::same(&profile.workspace(checkup.setup), workspace);
    if is_shared && config["hooks"]["internal"]["enabled"] == false {
        let message = "internal hooks are turned off, so OpenClaw's own copy of `USER.md` reaches guests";
        checkup.setting(message, "hooks.internal.enabled", &profile.config);
    }
    Ok(())
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn is_world_writable(folder: &Path) -> bool {
    #[cfg(unix)]
    return fs_err::metadata(folder).is_ok_and(|it| std::os::unix::fs::MetadataExt::mode(&it) & 0o002 != 0);
    #[cfg(not(unix))]
    return false;
}
