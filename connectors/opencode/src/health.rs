//! Why OpenCode would drop or double the briefing without a word.

use std::path::Path;

use signet_harness::{Checkup, InstallError, files};

use crate::settings::{self, CONFIG_FILES};

pub fn check(config: &Path, checkup: &mut Checkup) -> Result<(), InstallError> {
    let host = checkup.setup.host;
    if settings::is_on(host, "OPENCODE_PURE") {
        checkup.problem("all plugins are turned off", "unset `OPENCODE_PURE`".into());
    }
    for file in CONFIG_FILES.map(|name| config.join(name)) {
        let settings = checkup.setup.config(&file)?;
        // The first is OpenCode 1's list, and the second OpenCode 2's.
        for list in ["plugin", "plugins"] {
            for listed in settings[list].as_array().into_iter().flatten().filter_map(|plugin| plugin.as_str())
            {
                if Path::new(listed).ends_with("signet.js") {
                    checkup.listed_again(listed, list, &file);
                } else if ["-signet", "-signet-v2"].contains(&listed) {
                    checkup.member("the plugin is disabled", listed, list, &file);
                }
            }
        }
        checkup.check_servers(&file, "mcp")?;
        checkup.check_servers(&file, "mcp.servers")?;
    }
    let scanned =
        [Some(config.into()), Some(host.home.join(".opencode")), host.path_var("OPENCODE_CONFIG_DIR")];
    for folder in scanned.into_iter().flatten() {
        for copy in ["plugin/signet.js", "plugins/signet.js"].map(|name| folder.join(name)) {
            if !files::same(&copy, &config.join("plugins/signet.js")) {
                checkup.check_no_copy(&copy);
            }
        }
    }
    Ok(())
}
