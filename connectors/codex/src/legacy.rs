//! What the TypeScript Signet left in Codex's configuration, and in the shell's.

use std::path::Path;

use serde_json::Value;
use signet_harness::{Host, InstallError, Leftover, Setup, files, old_hooks};

const SHELL_FILES: [&str; 3] = [".zshrc", ".bashrc", ".bash_profile"];
const PLUGIN_FOLDERS: [&str; 2] = [".tmp/signet-plugin-marketplace", "plugins/cache/signet-local"];
const PLUGIN_ENTRIES: [[&str; 2]; 2] = [["marketplaces", "signet-local"], ["plugins", "signet@signet-local"]];

pub fn leftovers(home: &Path, setup: &Setup) -> Result<Vec<Leftover>, InstallError> {
    let (config_file, hooks_file) = (home.join("config.toml"), home.join("hooks.json"));
    let (config, handlers) = (setup.config(&config_file)?, setup.config(&hooks_file)?);
    let mut found = wrapper(setup.host);
    found.push(Leftover::WorkspaceLinks(home.into()));
    found.extend(PLUGIN_FOLDERS.map(|folder| Leftover::Path(home.join(folder))));
    found.extend(PLUGIN_ENTRIES.map(|key| Leftover::setting(&config_file, &key)));
    found.extend(old_hooks::old_server(&config_file, &config, "mcp_servers"));
    found.extend(old_hooks::old_handlers(&hooks_file, &handlers));
    found.extend(approvals(&config_file, &config, &hooks_file, &handlers));
    Ok(found)
}

/// A script that came before `codex` on `PATH`, and would brief it a second time.
fn wrapper(host: &Host) -> Vec<Leftover> {
    let folder = host.home.join(".config/signet/bin");
    let blocks = SHELL_FILES.map(|file| Leftover::Lines {
        path: host.home.join(file),
        start: "# >>> signet codex >>>",
        end: "# <<< signet codex <<<",
    });
    let script = Leftover::FileWith { path: folder.join("codex"), marks: &["REAL_CODEX_BIN="] };
    [script, Leftover::EmptyFolder(folder)].into_iter().chain(blocks).collect()
}

/// Codex files an approval under its handler's position, so the user's own must move up with their
/// handlers, or those would silently stop running.
fn approvals(config_file: &Path, config: &Value, hooks_file: &Path, handlers: &Value) -> Vec<Leftover> {
    let (mut removed, mut moved) = (Vec::new(), Vec::new());
    for (key, approval) in config["hooks"]["state"].as_object().into_iter().flatten() {
        let [index, group, event, source] = key.rsplitn(4, ':').collect::<Vec<_>>()[..] else { continue };
        let Some(place) = group.parse().ok().zip(index.parse().ok()) else { continue };
        let new_place = if source.starts_with("signet@signet-local:") {
            None
        } else if files::same(Path::new(source), hooks_file) {
            let mut events = handlers["hooks"].as_object().into_iter().flatten();
            let groups = events.find(|(name, _)| name.eq_ignore_ascii_case(&event.replace('_', "")));
            let places = groups.map(|(_, groups)| old_hooks::new_places(groups)).unwrap_or_default();
            places.into_iter().find(|(old, _)| *old == place).map_or(Some(place), |(_, new)| new)
        } else {
            continue;
        };
        if new_place != Some(place) {
            removed.push(Leftover::setting(config_file, &["hooks", "state", key]));
            moved.extend(new_place.map(|(group, index)| {
                let key = format!("{source}:{event}:{group}:{index}");
                Leftover::value(config_file, &["hooks", "state", &key], approval.clone())
            }));
        }
    }
    [removed, moved].concat()
}
