//! The `secret_` tools.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use signet_store::secrets;

use super::shell;
use super::tool::{Answer, Arguments, Call, as_json};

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
        let time = Duration::from_secs(self.timeout_seconds.unwrap_or(300).clamp(1, 1_800));
        let variables = self.secrets.iter().map(|(variable, name)| (variable.as_str(), name.as_str()));
        as_json(&shell::execute(call, &self.command, variables, time)?)
    }
}
