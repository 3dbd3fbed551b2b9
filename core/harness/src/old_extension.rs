//! The extension that the TypeScript Signet put into a harness's agent folder.

use std::path::{Path, PathBuf};

use crate::error::InstallError;
use crate::leftover::Leftover;
use crate::setup::Setup;

/// It is looked for in `agent_folders`, and in the one that the old Signet noted for the `harness`. A file is
/// the old Signet's if it holds one of the `marks`.
pub fn leftovers(
    setup: &Setup,
    harness: &str,
    agent_folders: &[PathBuf],
    marks: &'static [&'static str],
) -> Result<Vec<Leftover>, InstallError> {
    let host = setup.host;
    let note = setup.config(&host.config_home().join(format!("signet/{harness}.json")))?;
    let noted = note["agentDir"].as_str().map(|folder| host.resolve(Path::new(folder), &host.home));
    let mut leftovers = Vec::new();
    for folder in agent_folders.iter().chain(&noted) {
        for ending in ["js", "mjs"] {
            let path = folder.join("extensions").join(format!("signet-{harness}.{ending}"));
            leftovers.push(Leftover::FileWith { path, marks });
        }
    }
    Ok(leftovers)
}
