//! Tools as the model is told of them.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::registry::{nearest, within};
use super::{Fault, Kind, Problem, RegisterError, Registry, Target};
use crate::hint::did_you_mean;

pub(super) const UNLISTED: &str = "<unlisted-tools>";

/// What a model needs to know to call a tool.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ToolSchema {
    pub name: String,
    pub description: String,
    /// A JSON Schema of the arguments.
    pub parameters: serde_json::Value,
    /// What the system prompt says after the tool's name. A tool without it goes unmentioned there.
    #[serde(skip)]
    pub guidance: Option<String>,
}

/// One contributor's tools.
#[derive(Debug, Clone, Default)]
pub struct Tools {
    pub schemas: Vec<ToolSchema>,
    /// Further names that settings may mention: tools that exist, but not for this target.
    pub known_names: Vec<String>,
}

/// The tools' names in order, with `<unlisted-tools>` standing for the rest.
#[derive(Debug, Clone)]
pub struct ToolOrder(Vec<String>);

impl ToolOrder {
    pub fn new(names: Vec<String>) -> Result<Self, RegisterError> {
        let mut seen = HashSet::new();
        if let Some(repeated) = names.iter().find(|name| !seen.insert(name.as_str())) {
            return Err(RegisterError::OrderedTwice(repeated.clone()));
        }
        if !seen.contains(UNLISTED) {
            return Err(RegisterError::NoPlaceForUnlisted);
        }
        Ok(Self(names))
    }

    /// These tools in this order, then the rest.
    pub fn first(names: Vec<String>) -> Self {
        Self(names.into_iter().chain([UNLISTED.into()]).collect())
    }

    fn place(&self, name: &str) -> Option<usize> {
        let place_of = |wanted: &str| self.0.iter().position(|listed| listed == wanted);
        place_of(name).or_else(|| place_of(UNLISTED))
    }
}

impl Registry<'_> {
    pub(super) fn arranged_tools(&self, target: &Target, faults: &mut Vec<Fault>) -> Vec<ToolSchema> {
        let order = nearest(&self.tool_orders, target).map(|entry| &entry.value);
        let hidden = nearest(&self.hidden_tools, target).map_or(&[][..], |entry| &entry.value);
        let ordered = order.iter().flat_map(|order| &order.0).filter(|name| *name != UNLISTED);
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
        known().all(|known| known != name).then(|| {
            let suggestion = did_you_mean(name, known().map(String::as_str));
            Fault::new(Kind::Tool, name, Problem::UnknownTool { setting, suggestion })
        })
    }
}
