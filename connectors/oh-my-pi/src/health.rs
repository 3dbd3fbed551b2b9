//! Why oh-my-pi would drop or double the briefing without a word.

use signet_core::connector::Ailment;
use signet_core::install::{InstallError, Setup};

use crate::{LOCK_FILE, folders};

pub fn ailments(setup: &Setup) -> Result<Vec<Ailment>, InstallError> {
    let host = &setup.signet.host;
    let mut found = Vec::new();
    for plugins in folders::plugins(host) {
        let entry = &setup.config(&plugins.join(LOCK_FILE))?["plugins"]["signet"];
        let place = host.show(&plugins);
        if entry.is_null() {
            found.push(Ailment::until_reinstalled(&format!("the profile at `{place}` lacks the plugin")));
        } else if entry["enabled"] == false {
            found.push(Ailment::until_reinstalled(&format!("the plugin is disabled in `{place}`")));
        }
    }
    let copy = folders::agent(host).join("extensions/signet");
    if copy.exists() {
        found.push(Ailment::file(
            "the plugin is installed twice, so the briefing arrives twice",
            &copy,
            host,
        ));
    }
    Ok(found)
}
