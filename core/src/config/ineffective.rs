//! Settings that are well formed, and in their place, but could never apply.

use std::path::{Component, Path};

use super::doubt::Doubt;
use super::error::Mistake;
use super::schema::{self, Layer, OneOrMore, Prompt};
use super::sources::Sources;

const FOLDERS: &str = "takes folders such as `~/code/client`";

pub(super) fn find(sources: &Sources, layer: &Layer, doubt: &mut Doubt) -> Vec<Mistake> {
    let mut problems = Vec::new();
    let mut exclusions = layer.capture.iter().flat_map(|capture| capture.exclude.iter().flatten());
    if let Some(problem) = exclusions.find_map(|folder| problem_with_folder(sources, folder)) {
        // It matches no folder, so all that it was meant to keep out would be kept.
        doubt.capture = true;
        problems.push(format!("`capture.exclude` {FOLDERS}, {problem}"));
    }
    if let Some(global) = &layer.prompt {
        for (problem, scope) in unreachable_scopes(sources, global) {
            problems.push(problem);
            for names in scope.into_iter().filter_map(|prompt| prompt.hidden_tools.as_ref()) {
                doubt.hide(names);
            }
        }
        let mut names = global.with_scopes().flat_map(|prompt| prompt.tool_env.iter().flatten());
        if !names.all(|name| schema::is_variable_name(name)) {
            problems.push(
                "`toolEnv` takes bare names such as `PULUMI_STACK`, with no `$`, pattern or value".into(),
            );
        }
        problems.extend(unknown_harnesses_in_conditions(sources, global));
    }
    problems.into_iter().map(Mistake::new).collect()
}

fn problem_with_folder(sources: &Sources, folder: &Path) -> Option<String> {
    let written = folder.to_string_lossy();
    // A folder may really have such a name.
    let exists = || sources.host.resolve(folder, sources.workspace.root()).exists();
    let is_variable = |part: Component| part.as_os_str().to_string_lossy().starts_with(['$', '%']);
    let is_for_a_shell = written.contains(['*', '?', '{']) || folder.components().any(is_variable);
    if is_for_a_shell && !exists() {
        Some(format!("with no pattern or variable as in `{written}`"))
    } else if !folder.is_absolute() && !folder.starts_with("~") {
        Some(format!("not a relative path such as `{written}`"))
    } else if (written.contains(" ~/") || written.contains(",~/") || written.contains(", /")) && !exists() {
        Some(format!("one to an entry, unlike `{written}`"))
    } else {
        None
    }
}

/// Each scope that no session can be in: why, and the settings that it holds.
fn unreachable_scopes<'a>(sources: &Sources, global: &'a Prompt) -> Vec<(String, Vec<&'a Prompt>)> {
    let Some(scopes) = &global.scopes else { return Vec::new() };
    let mut found = Vec::new();
    let outer_scopes = || global.with_scopes().skip(1);
    if outer_scopes().any(|scope| scope.scopes.is_some()) {
        let nested = outer_scopes().flat_map(|scope| scope.with_scopes().skip(1)).collect();
        found.push(("a scope has `scopes` of its own, and scopes do not nest".to_owned(), nested));
    }
    for (name, scope) in schema::entries(&scopes.harness) {
        if let Err(unknown) = sources.harnesses.named(name) {
            found.push((unknown.to_string(), vec![scope]));
        }
    }
    for (folder, scope) in schema::entries(&scopes.project) {
        // A relative one is in the workspace, and works if the folder is there.
        if !sources.host.resolve(folder, sources.workspace.root()).exists()
            && let Some(problem) = problem_with_folder(sources, Path::new(folder))
        {
            found.push((format!("`scopes.project` {FOLDERS}, {problem}"), vec![scope]));
        }
    }
    found
}

fn unknown_harnesses_in_conditions(sources: &Sources, global: &Prompt) -> Vec<String> {
    let entries =
        global.with_scopes().flat_map(|prompt| prompt.sections.iter().chain(&prompt.contexts).flatten());
    let names =
        entries.filter_map(|entry| entry.when.as_ref()?.harness.as_ref()).flat_map(OneOrMore::as_slice);
    names.filter_map(|name| Some(sources.harnesses.named(name).err()?.to_string())).collect()
}
