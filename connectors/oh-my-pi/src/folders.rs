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
    let folder = |profile: PathBuf| xdg_data(host, &profile).unwrap_or_else(|| root(host).join(profile));
    profiles(host).into_iter().map(|profile| folder(profile).join("plugins")).collect()
}

/// The folders in which any profile may keep sessions, archived ones too.
pub fn sessions(host: &Host) -> BTreeSet<PathBuf> {
    let mut agents = vec![agent(host)];
    for profile in profiles(host) {
        agents.push(root(host).join(&profile).join("agent"));
        agents.extend(xdg_data(host, &profile));
    }
    agents.iter().flat_map(|agent| [agent.join("sessions"), agent.join("archive/sessions")]).collect()
}

/// Each profile's place under the root.
fn profiles(host: &Host) -> BTreeSet<PathBuf> {
    let named = fs_err::read_dir(root(host).join("profiles")).into_iter().flatten().flatten();
    let named = named.filter(|entry| entry.path().is_dir()).map(|entry| profile(entry.file_name()));
    named.chain(active_profile(host)).chain([PathBuf::new()]).collect()
}

/// Where the profile's data is, if the user has moved it under `$XDG_DATA_HOME`.
fn xdg_data(host: &Host, profile: &Path) -> Option<PathBuf> {
    let has_moved_agent = profile.as_os_str().is_empty()
        && active_profile(host).is_none()
        && agent(host) != root(host).join("agent");
    let data = host.path_var("XDG_DATA_HOME")?.join("omp").join(profile);
    if data.exists() && !has_moved_agent { Some(data) } else { None }
}

fn active_profile(host: &Host) -> Option<PathBuf> {
    let name = host.var("OMP_PROFILE").or(host.var("PI_PROFILE"))?.trim();
    if name == "default" { None } else { Some(profile(name)) }
}

/// A named profile's place under the root.
fn profile(name: impl AsRef<Path>) -> PathBuf {
    Path::new("profiles").join(name)
}
