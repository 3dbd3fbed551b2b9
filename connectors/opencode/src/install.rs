//! The plugin's files. OpenCode loads each `.js` file in `plugins`, and no `.mjs` file.

use std::path::Path;

use signet_harness::{Change, Installation, Setup, files, shim};

pub const ID: &str = "opencode";

pub fn plan(config: &Path, setup: &Setup) -> Installation {
    let plugins = config.join("plugins");
    let mut changes = Vec::from(second_version(&plugins, setup));
    changes.push(Change::file(plugins.join("signet-v1.mjs"), include_str!("../plugin/signet-v1.mjs")));
    changes.push(Change::file(plugins.join("signet.js"), include_str!("../plugin/signet.js")));

    if let Some(other) =
        setup.host.path_var("OPENCODE_CONFIG_DIR").filter(|other| !files::same(other, config))
    {
        let plugins = other.join("plugins");
        changes.extend(second_version(&plugins, setup));
        changes.push(Change::file(
            plugins.join("signet-v2-only.js"),
            include_str!("../plugin/signet-v2-only.js"),
        ));
    }
    Installation { changes, ..Installation::default() }
}

fn second_version(plugins: &Path, setup: &Setup) -> [Change; 2] {
    let module = Change::file(plugins.join("signet-v2.mjs"), include_str!("../plugin/signet-v2.mjs"));
    [shim::file(plugins, setup, ID), module]
}
