//! Skills: whole where `skills.inline` names them, else by name.

use signet_harness::{Role, text};

use super::gives_way::GivesWay;
use super::request::Request;
use crate::prompt::{ProviderError, Registry, Scope, Section, Source};
use crate::workspace::skills;

const INLINE_ORDER: f64 = 120.0;

pub(super) fn list(request: &Request) -> Result<String, ProviderError> {
    let workspace = &request.signet.workspace;
    let installed = skills::installed(workspace)?;
    let mut catalogued = request.or_report(skills::catalogued(workspace)).unwrap_or_default();
    catalogued.retain(|name| installed.binary_search(name).is_err());
    let listed: Vec<_> = installed.into_iter().filter(|name| !inline(request).contains(name)).collect();

    let group = |heading: &str, names: &[String]| {
        let lines: String = names.iter().map(|name| format!("\n- {}", text::one_line(name, 100))).collect();
        if lines.is_empty() { None } else { Some(format!("{heading}{lines}")) }
    };
    let groups = [
        group("Skills; read skills/NAME/SKILL.md in the workspace when one fits the task:", &listed),
        group("Skills that are not installed, described in skills_ref/registry.json:", &catalogued),
    ];
    Ok(groups.into_iter().flatten().collect::<Vec<_>>().join("\n"))
}

pub(super) fn register_inline<'a>(request: &'a Request, registry: &mut Registry<'a>) {
    let signet = request.signet;
    for name in inline(request).iter().filter(|_| request.caller.role <= Role::Worker) {
        let path = skills::file(&signet.workspace, name);
        let body = Source::provider(|_| Ok(skills::body(&signet.workspace, name)?));
        let section =
            Section::new(format!("skill-{name}"), INLINE_ORDER, body).quoted().gives_way(GivesWay::Skills);
        let section = section.origin(signet.show(&path)).rest(signet.host.show(&path));
        request.or_report(registry.section(Scope::Global, section));
    }
}

pub(super) fn inline<'a>(request: &Request<'a>) -> &'a [String] {
    request.settings.get(|prompt| prompt.skills.as_ref()?.inline.as_ref()).map_or(&[], Vec::as_slice)
}
