//! From a registry to an assembly: shadow, sort, render, then let the listeners rewrite.

use std::cell::{Cell, OnceCell};

use signet_harness::hint::did_you_mean;
use signet_harness::injected::Block;

use super::assembly::{Assembly, LeftOut, Part, Reason};
use super::budget;
use super::error::{Fault, Kind, Problem};
use super::registry::{Body, Listener, Named, Prepared, Registry, nearest, within};
use super::scope::Target;
use super::template::{Template, TooLong};

/// In bytes, for all providers together: many sections may name one large file.
const PROVIDED_LIMIT: usize = 64 << 20;
/// Each listener costs a copy of the assembly and a level of the stack.
const LISTENER_LIMIT: usize = 100;
/// Each suggestion compares a name with every variable, and nobody reads more than these.
const SUGGESTION_LIMIT: usize = 20;

impl Registry<'_> {
    pub fn assemble(&self, target: &Target) -> Assembly {
        let mut assembly = Assembly::default();
        assembly.tools = self.arranged_tools(target, &mut assembly.faults);
        let renderer = Renderer::new(self, target);

        let sections = effective(&self.sections, target, &mut assembly.left_out);
        let complete = renderer.add_sections(sections, &mut assembly);

        let suppressed = within(&self.suppressors, target).next().is_some();
        if !suppressed {
            for context in effective(&self.contexts, target, &mut Vec::new()) {
                let part = renderer.render(Kind::Context, context, &mut assembly.faults);
                assembly.contexts.extend(part.filter(|part| !part.text.is_empty()));
            }
        }

        let mut listeners: Vec<_> = within(&self.listeners, target).map(|entry| &entry.value).collect();
        if let Some(first_extra) = listeners.get(LISTENER_LIMIT) {
            let problem = format!("it and those after it are over the limit of {LISTENER_LIMIT}");
            assembly.faults.push(Fault::new(Kind::Listener, &first_extra.name, Problem::Failed(problem)));
            listeners.truncate(LISTENER_LIMIT);
        }
        waterfall(&listeners, &mut assembly);
        if let Some(sections) = complete {
            assembly.left_out.retain(|out| sections.iter().all(|part| part.about != out.about));
            assembly.sections = sections;
        }
        if suppressed {
            assembly.contexts.clear();
        }
        assembly
    }
}

/// The nearest entry of each name, in order. A shadow takes the place among ties of what it hides.
fn effective<'r, 'a>(
    named: &'r Named<Prepared<'a>>,
    target: &Target,
    left_out: &mut Vec<LeftOut>,
) -> Vec<&'r Prepared<'a>> {
    let mut placed = Vec::with_capacity(named.len());
    for entries in named.values() {
        let Some(winner) = nearest(entries, target) else { continue };
        let mut place = (&winner.scope, winner.id);
        for hidden in within(entries, target).filter(|entry| entry.id != winner.id) {
            place = place.min((&hidden.scope, hidden.id));
            let reason = Reason::Shadowed(winner.value.about.origin.clone());
            left_out.push(LeftOut { about: hidden.value.about.clone(), reason });
        }
        placed.push((winner.value.about.order, place, &winner.value));
    }
    placed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1)));
    placed.into_iter().map(|(_, _, section)| section).collect()
}

fn waterfall(listeners: &[&Listener], assembly: &mut Assembly) {
    let Some((listener, later)) = listeners.split_first() else { return };
    let before = assembly.clone();
    if let Err(error) = (listener.rewrite)(assembly, &mut |assembly| waterfall(later, assembly)) {
        *assembly = before;
        assembly.faults.push(Fault::new(Kind::Listener, &listener.name, Problem::Failed(error.to_string())));
        waterfall(later, assembly);
    }
}

/// Renders the sections and contexts of one assembly.
struct Renderer<'r, 'a> {
    registry: &'r Registry<'a>,
    target: &'r Target,
    /// Of each variable in the registry, worked out on first use.
    values: Vec<OnceCell<Result<String, Problem>>>,
    // How much of each limit is used.
    value_bytes: Cell<usize>,
    provided_bytes: Cell<usize>,
    suggestions: Cell<usize>,
}

impl<'r, 'a> Renderer<'r, 'a> {
    fn new(registry: &'r Registry<'a>, target: &'r Target) -> Self {
        Self {
            registry,
            target,
            values: vec![OnceCell::new(); registry.variables.len()],
            value_bytes: Cell::new(0),
            provided_bytes: Cell::new(0),
            suggestions: Cell::new(0),
        }
    }

    /// Returns the sections to restore after the listeners, if one is complete. A complete section that
    /// is broken, or has a rival, is left out and the others are delivered.
    fn add_sections(&self, sections: Vec<&Prepared>, assembly: &mut Assembly) -> Option<Vec<Part>> {
        let (complete, ordinary): (Vec<_>, Vec<_>) =
            sections.into_iter().partition(|section| section.complete);
        let leave_out = |section: &Prepared, reason| LeftOut { about: section.about.clone(), reason };
        match complete.as_slice() {
            [] => {}
            [only] => {
                if self.add_section(only, assembly) {
                    let reason = Reason::Complete(only.about.name.clone());
                    assembly
                        .left_out
                        .extend(ordinary.iter().map(|section| leave_out(section, reason.clone())));
                    return Some(assembly.sections.clone());
                }
            }
            [first, rivals @ ..] => {
                let problem = Problem::AlsoComplete(first.about.name.clone());
                let faults =
                    rivals.iter().map(|rival| Fault::about(Kind::Section, &rival.about, problem.clone()));
                assembly.faults.extend(faults);
                assembly.left_out.extend(complete.iter().map(|section| leave_out(section, Reason::Broken)));
            }
        }
        assembly.sections.reserve(ordinary.len());
        for section in ordinary {
            self.add_section(section, assembly);
        }
        None
    }

    /// Whether the section could be rendered.
    fn add_section(&self, section: &Prepared, assembly: &mut Assembly) -> bool {
        let reason = match self.render(Kind::Section, section, &mut assembly.faults) {
            Some(part) if !part.text.is_empty() => {
                assembly.sections.push(part);
                return true;
            }
            Some(_) => Reason::Empty,
            None => Reason::Broken,
        };
        let rendered = reason == Reason::Empty;
        assembly.left_out.push(LeftOut { about: section.about.clone(), reason });
        rendered
    }

    fn render(&self, kind: Kind, section: &Prepared, faults: &mut Vec<Fault>) -> Option<Part> {
        let about = &section.about;
        let text = match self.text_of(&section.body) {
            Ok(text) => text,
            Err(problem) => {
                faults.push(Fault::about(kind, about, problem));
                return None;
            }
        };
        let mut part = Part { about: about.clone(), text, cut: None };
        budget::keep_to_own(&mut part);
        if about.framed && !part.text.is_empty() {
            part.text = Block::wrap(&about.name, &part.text);
        }
        Some(part)
    }

    fn text_of(&self, body: &Body) -> Result<String, Problem> {
        match body {
            Body::Parsed(template) => self.fill(template),
            Body::Provided { provider, parse } => {
                if self.provided_bytes.get() > PROVIDED_LIMIT {
                    let limit = PROVIDED_LIMIT >> 20;
                    return Err(Problem::Failed(format!(
                        "the text before it is over the limit of {limit} MB"
                    )));
                }
                let text = provider(self.target).map_err(|error| Problem::Failed(error.to_string()))?;
                self.provided_bytes.set(self.provided_bytes.get() + text.len());
                self.fill(&parse(text))
            }
        }
    }

    /// A template that is refused uses up none of the limit, so the others are still delivered.
    fn fill(&self, template: &Template) -> Result<String, Problem> {
        let size = template.size_of_values(|name| self.variable(name))?;
        let total = self.value_bytes.get().saturating_add(size);
        if total > Template::VALUE_LIMIT {
            return Err(Problem::Failed(TooLong.to_string()));
        }
        self.value_bytes.set(total);
        template.render(|name| self.variable(name))
    }

    fn suggestion_for(&self, name: &str) -> String {
        if self.suggestions.get() == SUGGESTION_LIMIT {
            return String::new();
        }
        self.suggestions.set(self.suggestions.get() + 1);
        let variables = self.registry.variables.iter();
        let visible = variables.filter(|(_, entries)| nearest(entries, self.target).is_some());
        did_you_mean(name, visible.map(|(name, _)| name.as_str()))
    }

    fn variable(&self, name: &str) -> Result<&str, Problem> {
        let variables = &self.registry.variables;
        let found =
            variables.get_full(name).and_then(|(at, _, entries)| Some((at, nearest(entries, self.target)?)));
        let Some((at, entry)) = found else {
            return Err(Problem::UnknownVariable {
                name: name.into(),
                suggestion: self.suggestion_for(name),
            });
        };
        let value = self.values[at].get_or_init(|| match (entry.value)(self.target) {
            Ok(value) => value.ok_or_else(|| Problem::NoValue(name.into())),
            Err(error) => Err(Problem::Failed(format!("variable `{name}`: {error}"))),
        });
        value.as_deref().map_err(Clone::clone)
    }
}
