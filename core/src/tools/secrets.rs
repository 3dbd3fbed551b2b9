//! The `secret_` tools.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::arguments::Kind::{Integer, Structure, Text};
use super::arguments::{optional, required};
use super::{Access, Tool, json};
use crate::secrets;

pub(super) const LIST: Tool = Tool {
    name: "secret_list",
    aliases: &[],
    description: "The names of the user's secrets. The user adds one with `signet secret put NAME`.",
    guidance: Some("the names of the user's secrets"),
    parameters: &[],
    access: Access::Read,
    handler: |call, _| json(&json!({"secrets": secrets::names(call.signet)?})),
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Exec {
    command: String,
    secrets: BTreeMap<String, String>,
    timeout_seconds: Option<u64>,
}

pub(super) const EXEC: Tool = Tool {
    name: "secret_exec",
    aliases: &[],
    description: "Run a shell command with secrets as environment variables. Their values are redacted from its output.",
    guidance: Some("run a command that needs secrets"),
    parameters: &[
        required("command", Text, ""),
        required(
            "secrets",
            Structure(|| json!({"type": "object", "additionalProperties": {"type": "string"}})),
            "{VARIABLE: secret's name}",
        ),
        optional("timeoutSeconds", Integer, "Default 300, at most 1800"),
    ],
    access: Access::Execute,
    handler: |call, arguments| {
        let asked: Exec = arguments.read()?;
        let time = Duration::from_secs(asked.timeout_seconds.unwrap_or(300).clamp(1, 1_800));
        let variables = asked.secrets.iter().map(|(variable, name)| (variable.as_str(), name.as_str()));
        json(&secrets::execute(call.signet, call.caller, &asked.command, variables, time, call.unwanted)?)
    },
};
