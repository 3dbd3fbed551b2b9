//! Why Claude Code would drop or double the briefing without a word.

use std::path::Path;

use signet_harness::{Checkup, InstallError};

use crate::{install, places};

pub fn check(config: &Path, checkup: &mut Checkup) -> Result<(), InstallError> {
    let (file, ours) = (config.join("settings.json"), install::plugin_id(config));
    let plugins = checkup.setup.config(&file)?["enabledPlugins"].clone();
    checkup.check_switch(&file, "disableAllHooks", true.into(), "hooks")?;
    checkup.check_enabled(&plugins[&ours]);
    for (id, enabled) in plugins.as_object().into_iter().flatten() {
        if id.starts_with("signet@") && *id != ours && enabled == true {
            let message = format!("the plugin is installed twice, and `{id}` may load in its place");
            checkup.setting(&message, &format!("enabledPlugins.{id}"), &file);
        }
    }
    checkup.check_servers(&places::state_file(checkup.setup.host), "mcpServers")
}
