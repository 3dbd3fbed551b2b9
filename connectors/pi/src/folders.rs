//! Where pi keeps things.

use std::path::{Path, PathBuf};

use serde_json::Value;
use signet_harness::{Host, files};

pub const SETTINGS: &str = "settings.json";

pub fn default_agent(host: &Host) -> PathBuf {
    host.home.join(".pi").join("agent")
}

/// The folder of its settings and instructions.
pub fn agent(host: &Host) -> PathBuf {
    match host.path_var("PI_CODING_AGENT_DIR") {
        Some(folder) if !is_another_programs(&folder) => folder,
        _ => default_agent(host),
    }
}

/// Forks of pi read the same variable, and keep their logins in a database. pi makes `auth.json` on its first start.
fn is_another_programs(folder: &Path) -> bool {
    folder.join("agent.db").exists() && !folder.join("auth.json").exists()
}

pub fn default_sessions(host: &Host) -> PathBuf {
    agent(host).join("sessions")
}

/// Where new sessions go. A relative `sessionDir` lies in each project, and so is no one folder.
pub fn sessions(host: &Host) -> PathBuf {
    if let Some(folder) = host.path_var("PI_CODING_AGENT_SESSION_DIR") {
        return folder;
    }
    let settings: Value = files::read_json(&agent(host).join(SETTINGS)).unwrap_or_default();
    match settings["sessionDir"].as_str().map(|folder| host.resolve(folder, Path::new(""))) {
        Some(folder) if folder.is_absolute() => folder,
        _ => default_sessions(host),
    }
}
