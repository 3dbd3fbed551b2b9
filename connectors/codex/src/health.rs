//! Why Codex would drop or double the briefing without a word. Missing and stale approvals show as
//! a grant that is not given.

use std::path::{Path, PathBuf};

use signet_core::connector::Ailment;
use signet_core::install::{InstallError, Setup};

use crate::install::{self, PLUGIN};

pub fn ailments(home: &Path, setup: &Setup) -> Result<Vec<Ailment>, InstallError> {
    let (host, file) = (&setup.signet.host, home.join("config.toml"));
    let config = setup.config(&file)?;
    let mut found = Vec::new();
    for (feature, what) in [("hooks", "hooks"), ("codex_hooks", "hooks"), ("plugins", "plugins")] {
        if config["features"][feature] == false {
            let problem = format!("all {what} are turned off");
            found.push(Ailment::setting(&problem, &format!("features.{feature}"), &file, host));
        }
    }
    if config["plugins"][PLUGIN]["enabled"] == false {
        found.push(Ailment::until_reinstalled("the plugin is disabled"));
    }
    for (id, plugin) in config["plugins"].as_object().into_iter().flatten() {
        if id.starts_with("signet@") && id != PLUGIN && plugin["enabled"] != false {
            let problem = format!("the plugin is installed twice, once as `{id}`");
            found.push(Ailment::setting(&problem, &format!("plugins.{id}"), &file, host));
        }
    }
    if config["mcp_servers"]["signet"].is_object() {
        found.push(Ailment::setting(Ailment::SECOND_SERVER, "mcp_servers.signet", &file, host));
    }
    let cached = install::cached_plugin(home);
    let ours = install::plugin(setup).map(|(name, _)| cached.join(name));
    for stray in files_under(&cached).into_iter().filter(|file| !ours.contains(file)) {
        let problem = "a stray file in the plugin's folder makes Codex see its hooks as modified";
        found.push(Ailment::file(problem, &stray, host));
    }
    Ok(found)
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    let entries = fs_err::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}
