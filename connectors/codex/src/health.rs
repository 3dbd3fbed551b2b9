//! Why Codex would drop or double the briefing without a word. Missing and stale approvals show as
//! a grant that is not given.

use std::path::{Path, PathBuf};

use signet_harness::{Checkup, InstallError};

use crate::install;
use crate::names::PLUGIN;

pub fn check(home: &Path, checkup: &mut Checkup) -> Result<(), InstallError> {
    let file = home.join("config.toml");
    for (feature, what) in [("hooks", "hooks"), ("codex_hooks", "hooks"), ("plugins", "plugins")] {
        checkup.check_switch(&file, &format!("features.{feature}"), false.into(), what)?;
    }
    let plugins = checkup.setup.config(&file)?["plugins"].clone();
    checkup.check_enabled(&plugins[PLUGIN]["enabled"]);
    for (id, plugin) in plugins.as_object().into_iter().flatten() {
        if id.starts_with("signet@") && id != PLUGIN && plugin["enabled"] != false {
            checkup.setting(
                &format!("the plugin is installed twice, once as `{id}`"),
                &format!("plugins.{id}"),
                &file,
            );
        }
    }
    checkup.check_servers(&file, "mcp_servers")?;
    let cached = install::cached_plugin(home);
    let ours = install::plugin_files(checkup.setup).map(|(name, _)| cached.join(name));
    for stray in files_under(&cached).into_iter().filter(|file| !ours.contains(file)) {
        checkup.file("a stray file in the plugin's folder makes Codex see its hooks as modified", &stray);
    }
    Ok(())
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    let entries = fs_err::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}
