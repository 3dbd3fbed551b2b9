//! Where oh-my-pi keeps things, given its profiles and relocation variables.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use signet_harness::Host;

/// In a plugin folder, the list of its plugins.
pub const LOCK_FILE: &str = "omp-plugins.lock.json";

pub fn root(host: &Host) -> PathBuf {
    host.home.join(host.var("PI_CONFIG_DIR").unwrap_or(".omp").trim_start_matches('/'))
}

/// The active profile's folder of instructions and settings.
pub fn agent(host: &Host) -> PathBuf {
    match active_profile(host) {
        Some(profile) => root(host).join(profile).join("agent"),
        None => host.path_var("PI_CODING_AGENT_DIR").unwrap_or_else(|| root(host).join("agent")),
    }
}

/// The plugin folder of every profile, since none sees another's plugins.
pub fn plugins(host: &Host) -> Vec<PathBuf> {
    let root = root(host);
    let named = fs_err::read_dir(root.join("profiles")).into_iter().flatten().flatten();
    let named = named.filter(|entry| entry.path().is_dir()).map(|entry| profile(entry.file_name()));
    let profiles: BTreeSet<_> = named.chain(active_profile(host)).chain([PathBuf::new()]).collect();
    let folder = |profile: PathBuf| {
        let has_moved_agent = profile.as_os_str().is_empty()
            && active_profile(host).is_none()
            && agent(host) != root.join("agent");
        let data = host.path_var("XDG_DATA_HOME").map(|data| data.join("omp").join(&profile));
        let data = data.filter(|data| data.exists() && !has_moved_agent);
        data.unwrap_or_else(|| root.join(profile)).join("plugins")
    };
    profiles.into_iter().map(folder).collect()
}

fn active_profile(host: &Host) -> Option<PathBuf> {
    let name = host.var("OMP_PROFILE").or(host.var("PI_PROFILE"))?.trim();
    if name == "default" { None } else { Some(profile(name)) }
}

/// A named profile's place under the root.
fn profile(name: impl AsRef<Path>) -> PathBuf {
    Path::new("profiles").join(name)
}
