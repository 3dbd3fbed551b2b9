//! Telling the model of the variables that a harness keeps from its tool server.

use std::collections::BTreeSet;
use std::process::Command;

use signet_store::Caller;

use super::tool::Call;
use crate::signet::Signet;

/// The shell sets these by itself.
const OF_THE_SHELL: [&str; 9] =
    ["HOSTNAME", "IFS", "LINENO", "OLDPWD", "PPID", "PWD", "RANDOM", "SECONDS", "UID"];

/// What is added to the description of `secret_exec`.
pub(super) fn warning(signet: &Signet, caller: &Caller) -> Option<&'static str> {
    let connector = signet.harnesses.find(caller.harness?)?;
    if connector.tool_server().has_few_variables {
        Some(include_str!("wording/stripped.md").trim())
    } else {
        None
    }
}

/// Names the variables that `script` reads, and that neither it nor its `command` sets.
pub(super) fn note_on_absent(call: &Call, script: &str, command: &Command) -> Option<String> {
    warning(call.signet, call.caller)?;
    let is_set = |name: &&str| {
        let is_given = command.get_envs().any(|(given, _)| given == *name);
        is_given || OF_THE_SHELL.contains(name) || script.contains(&format!("{name}="))
    };
    let absent: Vec<_> = variables_in(script).into_iter().filter(|name| !is_set(name)).collect();
    if absent.is_empty() {
        return None;
    }
    Some(include_str!("wording/absent.md").trim().replace("{names}", &absent.join(", ")))
}

/// By convention only those in capitals come from the environment.
fn variables_in(script: &str) -> BTreeSet<&str> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let after_dollars = script.split('$').skip(1).map(|rest| rest.trim_start_matches('{'));
    let names = after_dollars.filter_map(|rest| rest.split(|c| !is_part(c)).next());
    names
        .filter(|name| name.starts_with(|c: char| c.is_ascii_uppercase()) && *name == name.to_uppercase())
        .collect()
}
