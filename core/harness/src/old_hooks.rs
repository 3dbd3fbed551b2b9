//! The old Signet's hook handlers and MCP servers. They bear no mark, so their commands tell them.

use std::path::Path;

use serde_json::Value;

use crate::leftover::Leftover;

/// Its own invention, over which a strict harness rejects the whole file.
const OWNER_MARK: &str = "_signet";

/// A handler's place among an event's: its group, and its place in that.
pub type Place = (usize, usize);

/// What becomes of each handler in one event's list of groups: its place once the old Signet's are
/// gone, or `None` if it is one of them.
pub fn new_places(groups: &Value) -> Vec<(Place, Option<Place>)> {
    let (mut places, mut groups_kept) = (Vec::new(), 0);
    for (at, group) in members(groups) {
        let mut kept = 0;
        for (index, handler) in members(&group[handler_list(group)]) {
            if is_old_handler(handler) {
                places.push(((at, index), None));
            } else {
                places.push(((at, index), Some((groups_kept, kept))));
                kept += 1;
            }
        }
        groups_kept += usize::from(!is_old_group(group));
    }
    places
}

/// The old handlers in a file of command hooks, and the groups and events that held nothing else.
pub fn old_handlers(path: &Path, config: &Value) -> Vec<Leftover> {
    let mut found = vec![Leftover::setting(path, &[OWNER_MARK])];
    // The oldest form has its events at the top.
    for (table, events) in [(&["hooks"][..], &config["hooks"]), (&[], config)] {
        for (event, groups) in events.as_object().into_iter().flatten() {
            let entry = |rest: &[&str]| Leftover::pruned(path, &[table, &[event], rest].concat());
            for (at, group) in members(groups).rev() {
                let (at, list) = (at.to_string(), handler_list(group));
                if is_old_group(group) {
                    found.extend(entry(&[&at]));
                    continue;
                }
                let old = members(&group[list]).rev().filter(|(_, handler)| is_old_handler(handler));
                found.extend(old.flat_map(|(index, _)| entry(&[&at, list, &index.to_string()])));
                found.extend(group.get(OWNER_MARK).into_iter().flat_map(|_| entry(&[&at, OWNER_MARK])));
            }
        }
    }
    found
}

/// The server named `signet` in the table `servers`, if it is the old one.
pub fn old_server(path: &Path, config: &Value, servers: &str) -> Vec<Leftover> {
    const MARKS: [&str; 4] = ["signet-mcp", "mcp-stdio.js", "SIGNET_MCP_STDIO_WORKER", "\"url\":"];
    let definition = config[servers]["signet"].to_string();
    if !MARKS.iter().any(|mark| definition.contains(mark)) {
        return Vec::new();
    }
    Leftover::pruned(path, &[servers, "signet"])
}

/// The members of the array at `key` that `is_old` picks, and the array if they were all of it.
pub fn old_members(
    path: &Path,
    config: &Value,
    key: &[&str],
    is_old: impl Fn(&str) -> bool,
) -> Vec<Leftover> {
    let array = key.iter().fold(config, |value, part| &value[part]);
    let old = members(array).rev().filter(|(_, member)| member.as_str().is_some_and(&is_old));
    old.flat_map(|(at, _)| Leftover::pruned(path, &[key, &[&at.to_string()]].concat())).collect()
}

fn members(array: &Value) -> impl DoubleEndedIterator<Item = (usize, &Value)> {
    array.as_array().map_or(&[][..], Vec::as_slice).iter().enumerate()
}

fn handler_list(group: &Value) -> &'static str {
    if group["handlers"].is_array() { "handlers" } else { "hooks" }
}

fn is_old_group(group: &Value) -> bool {
    let handlers = group[handler_list(group)].as_array();
    handlers.is_some_and(|handlers| !handlers.is_empty() && handlers.iter().all(is_old_handler))
}

fn is_old_handler(handler: &Value) -> bool {
    let words: Vec<String> = match &handler["command"] {
        // Forward slashes keep a Windows path whole.
        Value::String(line) => shlex::split(&line.replace('\\', "/")).unwrap_or_default(),
        words => members(words).filter_map(|(_, word)| Some(word.as_str()?.replace('\\', "/"))).collect(),
    };
    let name = |word: &str| word.rsplit('/').next().unwrap_or_default().trim_end_matches(".exe").to_owned();
    let leads_up = |word: &&String| {
        word.starts_with("SIGNET_")
            || ["set", "&&", "node", "bun", "python", "python3"].contains(&&*name(word))
    };
    let mut command = words.iter().skip_while(leads_up);
    let (Some(program), verb) = (command.next(), command.next().map(String::as_str)) else { return false };
    match &*name(program) {
        "signet" | "signet.cmd" | "signet.js" => verb == Some("hook"),
        "memory.py" => program.ends_with("memory/scripts/memory.py") && matches!(verb, Some("load" | "save")),
        name => name.starts_with("signet-codex-hook-"),
    }
}
