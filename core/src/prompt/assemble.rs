//! From a registry to an assembly: shadow, sort, render, then let the listeners rewrite.

use std::cell::OnceCell;

use super::registry::{Body, Listener, Named, Prepared, nearest, within};
use super::{Assembly, Fault, Kind, LeftOut, Part, Problem, Reason, Registry, Target, budget};
use crate::hint::did_you_mean;
use crate::text;

impl Registry<'_> {
    pub fn assemble(&self, target: &Target) -> Assembly {
        let mut assembly = Assembly::default();
        assembly.tools = self.arranged_tools(target, &mut assembly.faults);
        let values = Values { registry: self, target, known: vec![OnceCell::new(); self.variables.len()] };

        let sections = effective(&self.sections, target, &mut assembly.left_out);
        let complete = values.add_sections(sections, &mut assembly);

        let suppressed = within(&self.suppressors, target).next().is_some();
        if !suppressed {
            for context in effective(&self.contexts, target, &mut Vec::new()) {
                let part = values.render(Kind::Context, context, &mut assembly.faults);
                assembly.contexts.extend(part.filter(|part| !part.text.is_empty()));
            }
        }

        let listeners: Vec<_> = within(&self.listeners, target).map(|entry| &entry.value).collect();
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

/// The variables of one assembly, each worked out on first use.
struct Values<'r, 'a> {
    registry: &'r Registry<'a>,
    target: &'r Target,
    known: Vec<OnceCell<Result<String, Problem>>>,
}

impl Values<'_, '_> {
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
        let rendered = match &section.body {
            Body::Parsed(template) => template.render(|name| self.get(name)),
            Body::Provided { provider, parse } => provider(self.target)
                .map_err(|error| Problem::Failed(error.to_string()))
                .and_then(|text| parse(text).render(|name| self.get(name))),
        };
        let about = &section.about;
        let text = rendered.map_err(|problem| faults.push(Fault::about(kind, about, problem))).ok()?;
        let mut part = Part { about: about.clone(), text, cut: None };
        budget::keep_to_own(&mut part);
        if about.framed && !part.text.is_empty() {
            part.text = text::block(&about.name, &part.text);
        }
        Some(part)
    }

    fn get(&self, name: &str) -> Result<&str, Problem> {
        let variables = &self.registry.variables;
        let found =
            variables.get_full(name).and_then(|(at, _, entries)| Some((at, nearest(entries, self.target)?)));
        let Some((at, entry)) = found else {
            let visible = variables.iter().filter(|(_, entries)| nearest(entries, self.target).is_some());
            let suggestion = did_you_mean(name, visible.map(|(name, _)| name.as_str()));
            return Err(Problem::UnknownVariable { name: name.into(), suggestion });
        };
        let value = self.known[at].get_or_init(|| match (entry.value)(self.target) {
            Ok(value) => value.ok_or_else(|| Problem::NoValue(name.into())),
            Err(error) => Err(Problem::Failed(format!("variable `{name}`: {error}"))),
        });
        value.as_deref().map_err(Clone::clone)
    }
}
