//! What a connector tells `signet doctor`, in the same words for every harness.

use std::path::Path;

use serde_json::Value;

use crate::error::InstallError;
use crate::plugin;
use crate::setup::Setup;

const TWICE: &str = "the plugin is installed twice, so the briefing arrives twice";

/// Something that keeps Signet from working in a harness.
#[derive(Debug, Clone)]
pub struct Problem {
    /// What is wrong, in a sentence with no full stop.
    pub message: String,
    /// The command or the edit that mends it; `None` if `signet install` does.
    pub fix: Option<String>,
}

/// Collects one harness's problems.
pub struct Checkup<'a> {
    pub setup: &'a Setup<'a>,
    pub problems: Vec<Problem>,
}

impl<'a> Checkup<'a> {
    pub fn new(setup: &'a Setup<'a>) -> Self {
        Self { setup, problems: Vec::new() }
    }

    pub fn problem(&mut self, message: &str, fix: String) {
        self.problems.push(Problem { message: message.into(), fix: Some(fix) });
    }

    pub fn until_reinstalled(&mut self, message: &str) {
        self.problems.push(Problem { message: message.into(), fix: None });
    }

    /// Caused by a setting of the user's, which is theirs to remove.
    pub fn setting(&mut self, message: &str, key: &str, file: &Path) {
        self.problem(message, format!("remove `{key}` from `{}`", self.setup.host.show(file)));
    }

    /// Caused by a member of one of the user's lists.
    pub fn member(&mut self, message: &str, member: &str, list: &str, file: &Path) {
        self.problem(message, format!("remove `{member}` from `{list}` in `{}`", self.setup.host.show(file)));
    }

    /// Caused by a file or folder that Signet did not put there.
    pub fn file(&mut self, message: &str, path: &Path) {
        self.problem(message, format!("delete `{}`", self.setup.host.show(path)));
    }

    /// A problem if the setting at the dotted `key` has the value `off`, which turns all `what` off.
    pub fn check_switch(
        &mut self,
        file: &Path,
        key: &str,
        off: Value,
        what: &str,
    ) -> Result<(), InstallError> {
        let config = self.setup.config(file)?;
        if *at(&config, key) == off {
            self.setting(&format!("all {what} are turned off"), key, file);
        }
        Ok(())
    }

    /// A problem if the value that enables our plugin is `false`.
    pub fn check_enabled(&mut self, enabled: &Value) {
        if *enabled == false {
            self.until_reinstalled("the plugin is disabled");
        }
    }

    /// A problem if the table of MCP servers at the dotted key `servers` has one of Signet's.
    pub fn check_servers(&mut self, file: &Path, servers: &str) -> Result<(), InstallError> {
        if at(&self.setup.config(file)?, servers)[plugin::NAME].is_object() {
            let message = "an MCP server named `signet` offers the tools a second time";
            self.setting(message, &format!("{servers}.{}", plugin::NAME), file);
        }
        Ok(())
    }

    /// A problem if there is anything at `path`, where the harness would load the plugin from once more.
    pub fn check_no_copy(&mut self, path: &Path) {
        if path.exists() {
            self.file(TWICE, path);
        }
    }

    /// One of the user's lists loads the plugin once more.
    pub fn listed_again(&mut self, member: &str, list: &str, file: &Path) {
        self.member(TWICE, member, list, file);
    }
}

fn at<'v>(config: &'v Value, dotted_key: &str) -> &'v Value {
    dotted_key.split('.').fold(config, |table, name| &table[name])
}
