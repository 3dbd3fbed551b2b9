//! Why oh-my-pi would drop or double the briefing without a word.

use signet_harness::{Checkup, InstallError};

use crate::folders;

pub fn check(checkup: &mut Checkup) -> Result<(), InstallError> {
    let host = checkup.setup.host;
    for plugins in folders::plugins(host) {
        let entry = &checkup.setup.config(&plugins.join(folders::LOCK_FILE))?["plugins"]["signet"];
        let place = host.show(&plugins);
        if entry.is_null() {
            checkup.until_reinstalled(&format!("the profile at `{place}` lacks the plugin"));
        } else if entry["enabled"] == false {
            checkup.until_reinstalled(&format!("the plugin is disabled in `{place}`"));
        }
    }
    checkup.check_no_copy(&folders::agent(host).join("extensions/signet"));
    Ok(())
}
