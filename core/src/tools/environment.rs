//! Giving a command the variables of the harness's own shell, and telling the model of those that it lacks.

use std::process::Command;

use signet_store::Caller;

use super::script;
use super::tool::Call;
use crate::install::Plan;
use crate::signet::Signet;

/// What is added to the description of `secret_exec`.
pub(super) fn warning(signet: &Signet, caller: &Caller) -> Option<&'static str> {
    let connector = signet.harnesses.find(caller.harness?)?;
    if connector.tool_server().has_few_variables {
        Some(include_str!("wording/stripped.md").trim())
    } else {
        None
    }
}

/// Those that the user's settings give the harness's shell, and not its tool server.
pub(super) fn set_for_shell(signet: &Signet, caller: &Caller) -> Vec<(String, String)> {
    let Some(connector) = caller.harness.and_then(|id| signet.harnesses.find(id)) else { return Vec::new() };
    connector.shell_variables(&Plan::new(&signet.host, &signet.workspace).setup(&[]))
}

/// Names the variables that `script` reads, and that neither it nor its `command` sets.
pub(super) fn note_on_absent(call: &Call, script: &str, command: &Command) -> Option<String> {
    warning(call.signet, call.caller)?;
    let mut absent = script::variables_needed_by(script);
    absent.retain(|name| command.get_envs().all(|(given, _)| given != name.as_str()));
    if absent.is_empty() {
        return None;
    }
    Some(include_str!("wording/absent.md").trim().replace("{names}", &absent.join(", ")))
}
