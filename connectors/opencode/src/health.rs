//! Why OpenCode would drop or double the briefing without a word.

use std::path::Path;

use signet_core::connector::Ailment;
use signet_core::files;
use signet_core::install::{InstallError, Setup};

use crate::{CONFIG_FILES, is_on};

const TWICE: &str = "the plugin is installed twice, so the briefing arrives twice";

pub fn ailments(config: &Path, setup: &Setup) -> Result<Vec<Ailment>, InstallError> {
    let host = &setup.signet.host;
    let mut found = Vec::new();
    if is_on(host, "OPENCODE_PURE") {
        found.push(Ailment::new("all plugins are turned off", "unset `OPENCODE_PURE`".into()));
    }
    for file in CONFIG_FILES.map(|name| config.join(name)) {
        let settings = setup.config(&file)?;
        let listed = settings["plugin"].as_array().into_iter().flatten().filter_map(|entry| entry.as_str());
        for entry in
            listed.filter(|entry| Path::new(entry).file_name().is_some_and(|name| name == "signet.js"))
        {
            found.push(Ailment::member(TWICE, entry, "plugin", &file, host));
        }
        if settings["mcp"]["signet"].is_object() {
            found.push(Ailment::setting(Ailment::SECOND_SERVER, "mcp.signet", &file, host));
        }
    }
    let scanned =
        [Some(config.into()), Some(host.home.join(".opencode")), host.path_var("OPENCODE_CONFIG_DIR")];
    for folder in scanned.into_iter().flatten() {
        for copy in ["plugin/signet.js", "plugins/signet.js"].map(|name| folder.join(name)) {
            if copy.exists() && !files::same(&copy, &config.join("plugins/signet.js")) {
                found.push(Ailment::file(TWICE, &copy, host));
            }
        }
    }
    Ok(found)
}
