//! What `{{name}}` can refer to.

use signet_store::DEFAULT_AGENT;

use super::request::Request;
use super::system;
use crate::prompt::{Registry, Scope};

const UNKNOWN: &str = "unknown";

type Value = fn(&Request) -> String;

const BUILT_IN: [(&str, Value); 8] = [
    ("model", |request| request.caller.model.as_deref().unwrap_or(UNKNOWN).into()),
    ("harness", |request| request.caller.harness.unwrap_or(UNKNOWN).into()),
    ("agent", |request| request.caller.agent.as_deref().unwrap_or(DEFAULT_AGENT).into()),
    ("cwd", |request| request.caller.cwd.display().to_string()),
    ("project", |request| request.caller.project.folder.display().to_string()),
    ("workspace", |request| request.signet.workspace.root().display().to_string()),
    ("date", |request| {
        if request.options.timeless {
            UNKNOWN.into()
        } else {
            request.signet.host.clock.local.date().to_string()
        }
    }),
    ("tools", system::tool_guidance),
];

pub(super) fn register<'a>(request: &'a Request, registry: &mut Registry<'a>) {
    let configured = request.settings.variables();
    let is_replaced =
        |name: &str| configured.iter().any(|(own, at)| *own == name && at.scope == Scope::Global);
    for (name, value) in BUILT_IN.into_iter().filter(|(name, _)| !is_replaced(name)) {
        request.or_report(registry.computed_variable(Scope::Global, name, move |_| Ok(Some(value(request)))));
    }
    for (name, at) in configured {
        let registered = registry.variable(at.scope, name, at.value);
        request.or_report(registered.map_err(|error| format!("{}: {error}", at.origin)));
    }
}
