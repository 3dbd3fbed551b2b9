//! Signet's connector for OpenCode.

mod health;
mod legacy;

use std::path::PathBuf;

use serde_json::Value;
use signet_core::Host;
use signet_core::connector::{
    Ailment, Connector, Event, Hook, Instructions, Reply, Run, Session, Spawn, shim,
};
use signet_core::install::{Change, InstallError, Installation, Setup};
use signet_core::migrate::Leftover;

const CONFIG_FILES: [&str; 3] = ["config.json", "opencode.json", "opencode.jsonc"];

pub struct OpenCode;

impl Connector for OpenCode {
    fn id(&self) -> &'static str {
        "opencode"
    }

    fn title(&self) -> &'static str {
        "OpenCode"
    }

    fn command(&self) -> &'static str {
        "opencode"
    }

    fn install_command(&self) -> &'static str {
        "npm install -g opencode-ai"
    }

    /// `OPENCODE_CONFIG_DIR` only adds a folder: the plugins here load all the same.
    fn config_dir(&self, host: &Host) -> PathBuf {
        host.config_home().join("opencode")
    }

    fn instructions(&self, host: &Host) -> Instructions {
        let slot =
            host.path_var("OPENCODE_CONFIG_DIR").unwrap_or_else(|| self.config_dir(host)).join("AGENTS.md");
        let opted_out =
            is_on(host, "OPENCODE_DISABLE_CLAUDE_CODE") || is_on(host, "OPENCODE_DISABLE_CLAUDE_CODE_PROMPT");
        let mut candidates = vec![slot.clone()];
        candidates.extend((!opted_out).then(|| host.home.join(".claude/CLAUDE.md")));
        Instructions { candidates, also_read: Vec::new(), link: Some(slot) }
    }

    fn installation(&self, setup: &Setup) -> Result<Installation, InstallError> {
        // Each `.js` file here is loaded as a plugin, and the shim, being `.mjs`, is not.
        let plugins = self.config_dir(&setup.signet.host).join("plugins");
        let changes = vec![
            shim::file(&plugins, setup, self.id()),
            Change::file(plugins.join("signet.js"), include_str!("../plugin/signet.js")),
        ];
        Ok(Installation { changes, ..Installation::default() })
    }

    fn leftovers(&self, setup: &Setup) -> Result<Vec<Leftover>, InstallError> {
        legacy::leftovers(&self.config_dir(&setup.signet.host), setup)
    }

    fn health(&self, setup: &Setup) -> Result<Vec<Ailment>, InstallError> {
        health::ailments(&self.config_dir(&setup.signet.host), setup)
    }

    fn event(&self, hook: Hook, payload: &Value, _host: &Host) -> Option<Event> {
        shim::event(hook, payload)
    }

    fn output(&self, _payload: &Value, reply: &Reply) -> String {
        shim::output(reply)
    }

    fn tool_session(&self, meta: &Value, _host: &Host) -> Session {
        shim::tool_session(meta)
    }

    fn spawn(&self, run: &Run, _host: &Host) -> Spawn {
        Spawn::new(&["run"])
            .option("--model", run.model.as_deref())
            .option("--session", run.resumed_session())
    }
}

fn is_on(host: &Host, switch: &str) -> bool {
    host.var(switch).is_some_and(|value| value == "1" || value.eq_ignore_ascii_case("true"))
}
