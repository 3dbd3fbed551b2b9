//! Giving a command the variables of the harness's own shell, and telling the model of those that it lacks.

use std::collections::BTreeSet;
use std::process::Command;

use signet_store::Caller;

use super::tool::Call;
use crate::install::Plan;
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

/// Those that the user's settings give the harness's shell, and not its tool server.
pub(super) fn set_for_shell(signet: &Signet, caller: &Caller) -> Vec<(String, String)> {
    let Some(connector) = caller.harness.and_then(|id| signet.harnesses.find(id)) else { return Vec::new() };
    connector.shell_variables(&Plan::new(&signet.host, &signet.workspace).setup(&[]))
}

/// Names the variables that `script` reads, and that neither it nor its `command` sets.
pub(super) fn note_on_absent(call: &Call, script: &str, command: &Command) -> Option<String> {
    warning(call.signet, call.caller)?;
    let script = without_single_quoted(script);
    let assigned = assigned_in(&script);
    let is_set = |name: &&str| {
        let is_given = command.get_envs().any(|(given, _)| given == *name);
        is_given || OF_THE_SHELL.contains(name) || assigned.contains(name)
    };
    let absent: Vec<_> = variables_in(&script).into_iter().filter(|name| !is_set(name)).collect();
    if absent.is_empty() {
        return None;
    }
    Some(include_str!("wording/absent.md").trim().replace("{names}", &absent.join(", ")))
}

/// The shell expands nothing there, and a program such as `awk` has variables of its own.
fn without_single_quoted(script: &str) -> String {
    let (mut kept, mut open_quote) = (String::new(), None);
    for character in script.chars() {
        if open_quote == Some(character) {
            open_quote = None;
        } else if open_quote.is_none() && matches!(character, '\'' | '"') {
            open_quote = Some(character);
        }
        kept.push(if open_quote == Some('\'') { ' ' } else { character });
    }
    kept
}

/// By `NAME=`, `for NAME` or `read NAME`.
fn assigned_in(script: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for statement in script.split([';', '&', '|', '(', '\n']) {
        let words = statement.split_whitespace();
        names.extend(words.clone().filter_map(|word| Some(word.split_once('=')?.0)));
        names.extend(words.skip_while(|word| !["for", "read"].contains(word)));
    }
    names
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
