//! What the TypeScript Signet left in Claude Code's configuration.

use std::path::Path;

use signet_harness::{InstallError, Leftover, Setup, old_hooks};

use crate::places;

pub fn leftovers(config: &Path, setup: &Setup) -> Result<Vec<Leftover>, InstallError> {
    let (settings, state) = (config.join("settings.json"), places::state_file(setup.host));
    let mut found = vec![Leftover::SkillLinks(config.join("skills"))];
    found.extend(old_hooks::old_handlers(&settings, &setup.config(&settings)?));
    for file in [settings, state] {
        found.extend(old_hooks::old_server(&file, &setup.config(&file)?, "mcpServers"));
    }
    Ok(found)
}
