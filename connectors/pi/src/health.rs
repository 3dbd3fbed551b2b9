//! Why pi would drop or double the briefing.

use std::path::Path;

use serde_json::Value;
use signet_harness::{Checkup, InstallError, files};

use crate::folders::SETTINGS;
use crate::package::{self, SCRIPT};

pub fn check(agent: &Path, checkup: &mut Checkup) -> Result<(), InstallError> {
    let file = agent.join(SETTINGS);
    match package::listing(agent, checkup.setup)? {
        None => checkup.until_reinstalled("the plugin is not among pi's packages"),
        Some((place, entry)) if !lets_script_load(&entry["extensions"]) => {
            checkup.setting("the plugin is disabled", &format!("packages.{place}.extensions"), &file);
        }
        Some(_) => {}
    }
    if let Some(text) = files::read_text(&file)?
        && let Err(error) = serde_json::from_str::<Value>(&text)
    {
        let message = "pi ignores settings that are not plain JSON, and so loads no package";
        checkup
            .problem(message, format!("mend line {} of `{}`", error.line(), checkup.setup.host.show(&file)));
    }
    checkup.check_no_copy(&agent.join("extensions").join("signet"));
    checkup.check_servers(&agent.join("mcp.json"), "mcpServers")
}

/// `pi config` writes `+index.js` or `-index.js`. An empty filter lets nothing load.
fn lets_script_load(filter: &Value) -> bool {
    let Some(patterns) = filter.as_array() else { return true };
    let has = |sign: &str| patterns.contains(&format!("{sign}{SCRIPT}").into());
    !has("-") && (has("+") || has(""))
}
