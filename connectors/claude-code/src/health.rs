//! Why Claude Code would drop or double the briefing without a word.

use std::path::Path;

use signet_core::connector::Ailment;
use signet_core::install::{InstallError, Setup};

use crate::install;

pub fn ailments(config: &Path, setup: &Setup) -> Result<Vec<Ailment>, InstallError> {
    let host = &setup.signet.host;
    let (file, state) = (config.join("settings.json"), crate::state_file(host));
    let (settings, ours) = (setup.config(&file)?, install::plugin_id(config));
    let mut found = Vec::new();
    if settings["disableAllHooks"] == true {
        found.push(Ailment::setting("all hooks are turned off", "disableAllHooks", &file, host));
    }
    if settings["enabledPlugins"][&ours] == false {
        found.push(Ailment::until_reinstalled("the plugin is disabled"));
    }
    for (id, enabled) in settings["enabledPlugins"].as_object().into_iter().flatten() {
        if id.starts_with("signet@") && *id != ours && enabled == true {
            let problem = format!("the plugin is installed twice, and `{id}` may load in its place");
            found.push(Ailment::setting(&problem, &format!("enabledPlugins.{id}"), &file, host));
        }
    }
    if setup.config(&state)?["mcpServers"]["signet"].is_object() {
        found.push(Ailment::setting(Ailment::SECOND_SERVER, "mcpServers.signet", &state, host));
    }
    Ok(found)
}
