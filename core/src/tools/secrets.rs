//! The `secret_` tools.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use signet_store::secrets;

use super::shell;
use super::tool::{Answer, Arguments, Call, ToolError, as_json};

pub(super) const EXEC_DESCRIPTION: &str = if cfg!(windows) {
    "Run a one-line command in cmd.exe, with secrets as environment variables (%NAME%). Their values are redacted from its output."
} else {
    "Run a shell command with secrets as environment variables. Their values are redacted from its output."
};

#[derive(Deserialize, JsonSchema)]
pub(super) struct List {}

impl Arguments for List {
    fn run(self, call: &Call) -> Answer {
        as_json(&json!({"secrets": secrets::names(&call.signet.store.layout)?}))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Exec {
    command: String,
    /// {VARIABLE: secret's name}
    secrets: BTreeMap<String, String>,
    /// Default 300, at most 1800
    timeout_seconds: Option<u64>,
}

impl Arguments for Exec {
    fn run(self, call: &Call) -> Answer {
        if cfg!(windows) && self.command.trim().contains('\n') {
            return Err(ToolError::Refused(
                "cmd.exe would run only the first line; join them with `&&`".into(),
            ));
        }
        let time = Duration::from_secs(self.timeout_seconds.unwrap_or(300).clamp(1, 1_800));
        let variables = self.secrets.iter().map(|(variable, name)| (variable.as_str(), name.as_str()));
        as_json(&shell::execute(call, &self.command, variables, time)?)
    }
}
