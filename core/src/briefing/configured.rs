//! The sections and contexts of `agent.yaml`.

use std::path::Path;

use signet_harness::{Role, injected};

use super::builtin;
use super::gives_way::GivesWay;
use super::request::Request;
use crate::config::{Placed, SectionConfig, When};
use crate::prompt::{Registry, Scope, Section, Source};
use crate::signet::Signet;
use crate::workspace::skills;

const DEFAULT_ORDER: f64 = 30.0;
/// The user's own sections may be private, so other roles get one only if it names them.
const DEFAULT_ROLES: [Role; 2] = [Role::Lead, Role::Worker];

/// Returns the names taken in the global scope.
pub(super) fn register_sections<'a>(request: &'a Request, registry: &mut Registry<'a>) -> Vec<&'a str> {
    let mut global = Vec::new();
    for at in request.settings.entries(|prompt| &prompt.sections) {
        let mut section = section(request, &at);
        if let Some(why) = unmet_condition(request, at.value.when.as_ref()) {
            request.leave_out(section.about, why);
            continue;
        }
        let replaced = builtin::named(&at.value.name);
        section.about.gives_way =
            replaced.map_or(Some(GivesWay::Configured), |it| it.gives_way).map(Into::into);
        section.about.budget = request.settings.budget(&at.value.name);
        let registered =
            registry.section(at.scope.clone(), section).map_err(|error| format!("{}: {error}", at.origin));
        if request.or_report(registered).is_some() && at.scope == Scope::Global {
            global.push(at.value.name.as_str());
        }
    }
    global
}

/// Returns whether there are any.
pub(super) fn register_contexts<'a>(request: &'a Request, registry: &mut Registry<'a>) -> bool {
    if request.settings.get(|prompt| prompt.runtime_context.as_ref()) == Some(&false) {
        registry.suppress_contexts(Scope::Global);
    }
    let mut contexts = request.settings.entries(|prompt| &prompt.contexts);
    contexts.retain(|at| unmet_condition(request, at.value.when.as_ref()).is_none());
    for at in &contexts {
        let registered = registry.context(at.scope.clone(), section(request, at));
        request.or_report(registered.map_err(|error| format!("{}: {error}", at.origin)));
    }
    !contexts.is_empty()
}

fn section<'a>(request: &'a Request, at: &Placed<'a, SectionConfig>) -> Section<'a> {
    let Signet { host, workspace, .. } = request.signet;
    let entry = at.value;
    let file = entry.file.as_ref().map(|file| host.resolve(file, workspace.root()));
    let rest = host.show(file.as_ref().unwrap_or(&workspace.config_file()));
    let source = match (&entry.text, file, &entry.command) {
        (Some(text), None, None) => text.as_str().into(),
        (None, Some(file), None) => Source::provider(move |_| {
            Ok(request
                .signet
                .drafts
                .read_text(&file)?
                .ok_or_else(|| format!("there is no file `{}`", host.show(&file)))?)
        }),
        (None, None, Some(argv)) => Source::provider(|_| match request.run(argv, Vec::new()) {
            Ok(printed) => Ok(injected::quote(printed.trim())),
            Err(failure) if lacks_repository(request, argv, &failure.to_string()) => Ok(String::new()),
            Err(failure) => Err(failure),
        }),
        _ => Source::provider(|_| Err("it needs exactly one of `text`, `file` and `command`".into())),
    };
    let order =
        entry.order.or(builtin::named(&entry.name).map(|builtin| builtin.order)).unwrap_or(DEFAULT_ORDER);
    let mut section = Section::new(&entry.name, order, source).origin(&at.origin);
    if request.caller.role != Role::Guest {
        section.about.rest = Some(rest);
    }
    // A command's output is data, such as a commit message, and its braces are not the user's.
    section.raw = entry.raw.unwrap_or(entry.command.is_some());
    section.complete = entry.complete.unwrap_or(false);
    section
}

/// Outside a repository git has nothing to say, which is no fault of the configuration. Its words are only
/// a second sign, since they follow the user's language.
fn lacks_repository(request: &Request, argv: &[String], failure: &str) -> bool {
    let is_git =
        argv.first().is_some_and(|program| Path::new(program).file_stem().is_some_and(|name| name == "git"));
    let has_refused = (is_git && failure.contains("` failed")) || failure.contains("not a git repository");
    has_refused && !request.signet.projects().is_in_repository(&request.caller.cwd)
}

fn unmet_condition(request: &Request, when: Option<&When>) -> Option<String> {
    let Request { caller, signet, .. } = request;
    let roles = when.and_then(|when| when.role.as_ref()).map_or(&DEFAULT_ROLES[..], |roles| roles.as_slice());
    if !roles.contains(&caller.role) {
        return Some(format!("not for the {} role", caller.role));
    }
    let When { harness, skill, .. } = when?;
    let is_ours = |name: &String| caller.harness.is_some_and(|ours| ours.eq_ignore_ascii_case(name));
    if let Some(harnesses) = harness.as_ref().filter(|names| !names.as_slice().iter().any(is_ours)) {
        return Some(format!("only for {}", harnesses.as_slice().join(", ")));
    }
    let missing = skill.as_ref().filter(|skill| !skills::is_installed(&signet.workspace, skill));
    missing.map(|skill| format!("needs the skill `{skill}`"))
}
