//! The `prompt` settings that apply to one session.

use std::collections::{HashMap, HashSet};

use signet_harness::host::Host;
use signet_store::Caller;

use super::layers::Config;
use super::schema::{self, Prompt, SectionConfig};
use crate::prompt::{Scope, Target};

/// A value, with where it was set.
#[derive(Debug)]
pub struct Placed<'a, T> {
    pub scope: Scope,
    pub origin: String,
    pub value: &'a T,
    layer: usize,
}

/// Every layer's settings for the scopes of one session, weakest first.
pub struct Scoped<'a> {
    pub target: Target,
    /// The store could not say, so the settings for the agent's type may be missing.
    pub is_agent_type_unknown: bool,
    prompts: Vec<Placed<'a, Prompt>>,
}

impl<'a> Scoped<'a> {
    pub fn new(
        config: &'a Config,
        host: &Host,
        caller: &Caller,
        agent_type: Option<&str>,
        is_callers_project: &dyn Fn(&str) -> bool,
    ) -> Self {
        let is =
            |name: &str, wanted: Option<&str>| wanted.is_some_and(|wanted| wanted.eq_ignore_ascii_case(name));
        let mut prompts = Vec::new();
        for (layer, (file, settings)) in config.layers.iter().enumerate() {
            let Some(global) = &settings.prompt else { continue };
            prompts.push(Placed { scope: Scope::Global, origin: file.clone(), value: global, layer });
            let Some(scopes) = &global.scopes else { continue };
            let mut place = |scope: Scope, value| {
                prompts.push(Placed { origin: format!("{file}, {scope}"), scope, value, layer });
            };
            for (name, prompt) in
                schema::entries(&scopes.harness).filter(|(name, _)| is(name, caller.harness))
            {
                place(Scope::Harness(name.to_lowercase()), prompt);
            }
            for (folder, prompt) in schema::entries(&scopes.project) {
                if is_callers_project(folder) {
                    place(Scope::Project(host.show(&caller.project.folder)), prompt);
                }
            }
            for (name, prompt) in schema::entries(&scopes.agent) {
                if is(name, caller.agent.as_deref()) {
                    place(Scope::Agent(name.to_lowercase()), prompt);
                } else if is(name, agent_type) {
                    place(Scope::AgentType(name.to_lowercase()), prompt);
                }
            }
        }
        prompts.sort_by(|a, b| a.scope.cmp(&b.scope));
        Self {
            target: Target::new(prompts.iter().map(|placed| placed.scope.clone())),
            is_agent_type_unknown: false,
            prompts,
        }
    }

    /// The strongest value of a setting.
    pub fn get<T>(&self, setting: impl Fn(&'a Prompt) -> Option<&'a T>) -> Option<&'a T> {
        self.prompts.iter().rev().find_map(|placed| setting(placed.value))
    }

    /// Each scope's value of a setting.
    pub fn each<T>(&self, setting: impl Fn(&'a Prompt) -> Option<&'a T>) -> Vec<Placed<'a, T>> {
        let values = self.by_name(|prompt| setting(prompt).map(|value| ("", value)));
        values.into_iter().map(|(_, placed)| placed).collect()
    }

    pub fn budget(&self, name: &str) -> Option<usize> {
        self.get(|prompt| prompt.budgets.as_ref()?.0.get(name)).copied()
    }

    /// The first of the budgets' names that no configured section has. Each is then compared with every
    /// section for a misspelling, so their number is bounded.
    pub fn budget_names(&self) -> impl Iterator<Item = &'a str> {
        const MOST_CHECKED: usize = 100;
        let sections = self.prompts.iter().flat_map(|placed| placed.value.sections.iter().flatten());
        let configured: HashSet<_> = sections.map(|entry| entry.name.as_str()).collect();
        let budgets = self.prompts.iter().flat_map(|placed| schema::entries(&placed.value.budgets));
        budgets.map(|(name, _)| name).filter(move |name| !configured.contains(name)).take(MOST_CHECKED)
    }

    pub fn variables(&self) -> Vec<(&'a str, Placed<'a, String>)> {
        self.by_name(|prompt| schema::entries(&prompt.variables))
    }

    /// The sections or the contexts.
    pub fn entries(
        &self,
        list: fn(&Prompt) -> &Option<Vec<SectionConfig>>,
    ) -> Vec<Placed<'a, SectionConfig>> {
        let named =
            self.by_name(|prompt| list(prompt).iter().flatten().map(|entry| (entry.name.as_str(), entry)));
        named.into_iter().map(|(_, placed)| placed).collect()
    }

    /// For each scope and name, what the last layer to use that name says. A name that one layer uses
    /// twice stays twice, for the registry to refuse.
    fn by_name<T, I: IntoIterator<Item = (&'a str, &'a T)>>(
        &self,
        items: impl Fn(&'a Prompt) -> I,
    ) -> Vec<(&'a str, Placed<'a, T>)> {
        let all =
            || self.prompts.iter().flat_map(|at| items(at.value).into_iter().map(move |item| (at, item)));
        let last_layer: HashMap<_, _> = all().map(|(at, (name, _))| ((&at.scope, name), at.layer)).collect();
        all()
            .filter(|(at, (name, _))| last_layer.get(&(&at.scope, *name)) == Some(&at.layer))
            .map(|(at, (name, value))| {
                (name, Placed { scope: at.scope.clone(), origin: at.origin.clone(), value, layer: at.layer })
            })
            .collect()
    }
}
