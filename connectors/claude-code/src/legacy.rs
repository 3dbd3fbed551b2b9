//! What the TypeScript Signet left in Claude Code's configuration.

use std::path::Path;

use signet_core::install::{InstallError, Setup};
use signet_core::migrate::{Leftover, hooks};

pub fn leftovers(config: &Path, setup: &Setup) -> Result<Vec<Leftover>, InstallError> {
    let (settings, state) = (config.join("settings.json"), crate::state_file(&setup.signet.host));
    let mut found = vec![Leftover::SkillLinks(config.join("skills"))];
    found.extend(hooks::old_handlers(&settings, &setup.config(&settings)?));
    for file in [settings, state] {
        found.extend(hooks::old_server(&file, &setup.config(&file)?, "mcpServers"));
    }
    Ok(found)
}
