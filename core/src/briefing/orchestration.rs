//! The agents that a lead can dispatch, and when to. With no agents, all of this is empty.

use std::convert::Infallible;

use signet_harness::{Role, text};

use super::request::Request;
use crate::agents::Agent;
use crate::prompt::{ProviderError, Template};
use crate::workspace::skills;

const GUIDE: &str = "dev-pabcd";

pub(super) fn agents(request: &Request) -> Result<String, ProviderError> {
    let line = |Agent { name, harness, kind, description, .. }: &Agent| {
        let kind = kind.as_ref().map(|kind| format!("{kind}, ")).unwrap_or_default();
        format!("- {name} ({kind}in {harness}): {}", text::one_line(description, 200))
            .trim_end_matches(": ")
            .to_owned()
    };
    let lines = request.agents().iter().map(line).collect::<Vec<_>>().join("\n");
    if lines.is_empty() {
        return Ok(lines);
    }
    let template = Template::parse(include_str!("wording/orchestration.md").trim().into());
    let how = if request.tools().iter().any(|tool| tool.dispatches) {
        include_str!("wording/dispatch-tool.md")
    } else {
        include_str!("wording/dispatch-command.md")
    };
    Ok(template.render(|name| Ok::<_, Infallible>(if name == "how" { how.trim() } else { &lines }))?)
}

pub(super) fn guide(request: &Request) -> Result<String, ProviderError> {
    let workspace = &request.signet.workspace;
    let is_inline = super::skills::inline(request).iter().any(|name| name == GUIDE);
    if request.agents().is_empty() || is_inline || !skills::is_installed(workspace, GUIDE) {
        return Ok(String::new());
    }
    Ok(skills::body(workspace, GUIDE)?)
}

pub(super) fn delegation(request: &Request) -> Result<String, ProviderError> {
    let rules = match request.caller.role {
        _ if request.agents().is_empty() => "",
        Role::Lead => include_str!("wording/delegation.md"),
        _ => include_str!("wording/delegation-worker.md"),
    };
    Ok(rules.trim().into())
}
