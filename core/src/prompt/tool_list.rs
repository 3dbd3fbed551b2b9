//! The tools of one assembly: gathered from every scope, without the hidden ones, in order.

use std::collections::BTreeMap;

use signet_harness::ToolSchema;
use signet_harness::hint::did_you_mean;

use super::error::{Fault, Kind, Problem};
use super::registry::{Registry, nearest, within};
use super::scope::Target;
use super::tools::ToolOrder;

impl Registry<'_> {
    pub(super) fn arranged_tools(&self, target: &Target, faults: &mut Vec<Fault>) -> Vec<ToolSchema> {
        let order = nearest(&self.tool_orders, target).map(|entry| &entry.value);
        let hidden = nearest(&self.hidden_tools, target).map_or(&[][..], |entry| &entry.value);
        let ordered = order.into_iter().flat_map(ToolOrder::listed);
        faults.extend(ordered.filter_map(|name| self.misspelt("toolOrder", name)));
        faults.extend(hidden.iter().filter_map(|name| self.misspelt("hiddenTools", name)));

        let mut contributors: Vec<_> = within(&self.tools, target).collect();
        contributors.sort_by_key(|entry| &entry.scope);
        let schemas = contributors.iter().flat_map(|entry| &entry.value.schemas);
        let by_name: BTreeMap<_, _> = schemas.map(|tool| (&tool.name, tool)).collect();
        let mut tools: Vec<_> =
            by_name.into_values().filter(|tool| !hidden.contains(&tool.name)).cloned().collect();
        tools.sort_by_key(|tool| order.map(|order| order.place(&tool.name)));
        tools
    }

    /// Tools of every scope count as known, so that naming one does not break the others.
    fn misspelt(&self, setting: &'static str, name: &str) -> Option<Fault> {
        let known = || {
            let all = self.tools.iter().map(|entry| &entry.value);
            all.flat_map(|tools| tools.schemas.iter().map(|tool| &tool.name).chain(&tools.known_names))
        };
        if known().any(|known| known == name) {
            return None;
        }
        let suggestion = did_you_mean(name, known().map(String::as_str));
        Some(Fault::new(Kind::Tool, name, Problem::UnknownTool { setting, suggestion }))
    }
}
