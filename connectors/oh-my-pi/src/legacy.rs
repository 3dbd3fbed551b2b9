//! What the TypeScript Signet left among oh-my-pi's extensions.

use std::path::Path;

use signet_harness::{InstallError, Leftover, Setup};

use crate::folders;

const EXTENSIONS: [&str; 2] = ["extensions/signet-oh-my-pi.js", "extensions/signet-oh-my-pi.mjs"];

pub fn leftovers(setup: &Setup) -> Result<Vec<Leftover>, InstallError> {
    let host = setup.host;
    let own_note = setup.config(&host.config_home().join("signet/oh-my-pi.json"))?;
    let noted = own_note["agentDir"].as_str().map(|folder| host.resolve(Path::new(folder), &host.home));
    let agents = [folders::agent(host), host.home.join(".omp/agent")].into_iter().chain(noted);
    let files = agents.flat_map(|agent| EXTENSIONS.map(|file| agent.join(file)));
    Ok(files.map(|path| Leftover::FileWith { path, marks: &["SIGNET_MANAGED_OH_MY_PI_EXTENSION"] }).collect())
}
