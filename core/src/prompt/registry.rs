//! What has been contributed, and in which scope.

use std::rc::Rc;

use indexmap::IndexMap;

use super::assembly::Assembly;
use super::error::{Kind, RegisterError};
use super::scope::{Scope, Target};
use super::section::{About, Provider, ProviderError, Section, Source};
use super::template::{Template, is_variable_name};
use super::tools::{ToolOrder, Tools, UNLISTED};

/// Runs the listeners after this one.
pub type Next<'n> = &'n mut dyn FnMut(&mut Assembly);
type Rewrite<'a> = Box<dyn Fn(&mut Assembly, Next) -> Result<(), ProviderError> + 'a>;

/// What [`Registry::withdraw`] takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Registration(u64);

/// Contributions to a prompt. Providers and listeners may borrow for `'a`.
#[derive(Default)]
pub struct Registry<'a> {
    pub(super) sections: Named<Prepared<'a>>,
    pub(super) contexts: Named<Prepared<'a>>,
    pub(super) variables: Named<Provider<'a, Option<String>>>,
    pub(super) tools: Vec<Registered<Tools>>,
    pub(super) tool_orders: Vec<Registered<ToolOrder>>,
    pub(super) hidden_tools: Vec<Registered<Vec<String>>>,
    pub(super) listeners: Vec<Registered<Listener<'a>>>,
    pub(super) suppressors: Vec<Registered<()>>,
    observers: Vec<Box<dyn Fn() + 'a>>,
    registered: u64,
}

pub(super) type Named<T> = IndexMap<String, Vec<Registered<T>>>;

pub(super) struct Registered<T> {
    pub id: Registration,
    pub scope: Scope,
    pub value: T,
}

pub(super) struct Listener<'a> {
    pub name: String,
    pub rewrite: Rewrite<'a>,
}

/// A section whose fixed text is parsed already.
pub(super) struct Prepared<'a> {
    pub about: Rc<About>,
    pub body: Body<'a>,
    pub complete: bool,
}

pub(super) enum Body<'a> {
    Parsed(Template),
    Provided { provider: Provider<'a, String>, parse: fn(String) -> Template },
}

impl<'a> Registry<'a> {
    pub fn section(&mut self, scope: Scope, section: Section<'a>) -> Result<Registration, RegisterError> {
        let (name, prepared) = prepare(Kind::Section, section)?;
        self.add_named(Kind::Section, |registry| &mut registry.sections, scope, name, prepared)
    }

    /// A fact that changes during a session. It stays out of the prompt: see [`Assembly::snapshot`].
    pub fn context(&mut self, scope: Scope, context: Section<'a>) -> Result<Registration, RegisterError> {
        let (name, prepared) = prepare(Kind::Context, context)?;
        self.add_named(Kind::Context, |registry| &mut registry.contexts, scope, name, prepared)
    }

    pub fn variable(
        &mut self,
        scope: Scope,
        name: &str,
        value: impl Into<String>,
    ) -> Result<Registration, RegisterError> {
        let value = value.into();
        self.computed_variable(scope, name, move |_| Ok(Some(value.clone())))
    }

    /// A variable that is worked out at most once an assembly, and only if something refers to it.
    pub fn computed_variable(
        &mut self,
        scope: Scope,
        name: &str,
        provider: impl Fn(&Target) -> Result<Option<String>, ProviderError> + 'a,
    ) -> Result<Registration, RegisterError> {
        if !is_variable_name(name) {
            return Err(RegisterError::VariableName(name.into()));
        }
        let provider: Provider<_> = Box::new(provider);
        self.add_named(Kind::Variable, |registry| &mut registry.variables, scope, name.into(), provider)
    }

    /// Every scope of the target contributes; of two tools with one name, the nearer stays.
    pub fn tools(&mut self, scope: Scope, tools: Tools) -> Result<Registration, RegisterError> {
        if tools.schemas.iter().any(|tool| tool.name == UNLISTED) {
            return Err(RegisterError::ReservedToolName);
        }
        Ok(self.add(|registry| &mut registry.tools, scope, tools))
    }

    /// The nearest scope's order is used. With none, tools go by name.
    pub fn order_tools(&mut self, scope: Scope, order: ToolOrder) -> Registration {
        self.add(|registry| &mut registry.tool_orders, scope, order)
    }

    /// The nearest scope's list is used.
    pub fn hide_tools(&mut self, scope: Scope, names: Vec<String>) -> Registration {
        self.add(|registry| &mut registry.hidden_tools, scope, names)
    }

    /// No context is evaluated in this scope until every suppressor is withdrawn.
    pub fn suppress_contexts(&mut self, scope: Scope) -> Registration {
        self.add(|registry| &mut registry.suppressors, scope, ())
    }

    /// Listeners nest in the order of registration: each may edit the assembly before and after calling
    /// `next`, or skip the later ones by not calling it. The edits of one that fails are undone.
    pub fn listen(
        &mut self,
        scope: Scope,
        name: impl Into<String>,
        rewrite: impl Fn(&mut Assembly, Next) -> Result<(), ProviderError> + 'a,
    ) -> Registration {
        let listener = Listener { name: name.into(), rewrite: Box::new(rewrite) };
        self.add(|registry| &mut registry.listeners, scope, listener)
    }

    /// `observer` is called after each registration and each withdrawal.
    pub fn on_change(&mut self, observer: impl Fn() + 'a) {
        self.observers.push(Box::new(observer));
    }

    /// Removes a contribution, uncovering what it shadowed. A second time, it does nothing.
    pub fn withdraw(&mut self, registration: Registration) {
        fn remove<T>(entries: &mut Vec<Registered<T>>, id: Registration) -> bool {
            let before = entries.len();
            entries.retain(|entry| entry.id != id);
            entries.len() < before
        }
        let mut sections = self.sections.values_mut().chain(self.contexts.values_mut());
        if sections.any(|entries| remove(entries, registration))
            || self.variables.values_mut().any(|entries| remove(entries, registration))
            || remove(&mut self.tools, registration)
            || remove(&mut self.tool_orders, registration)
            || remove(&mut self.hidden_tools, registration)
            || remove(&mut self.listeners, registration)
            || remove(&mut self.suppressors, registration)
        {
            self.announce();
        }
    }

    fn add_named<T>(
        &mut self,
        kind: Kind,
        named: fn(&mut Self) -> &mut Named<T>,
        scope: Scope,
        name: String,
        value: T,
    ) -> Result<Registration, RegisterError> {
        if named(self).get(&name).is_some_and(|entries| entries.iter().any(|entry| entry.scope == scope)) {
            return Err(RegisterError::Duplicate { kind, name, scope });
        }
        Ok(self.add(|registry| named(registry).entry(name).or_default(), scope, value))
    }

    fn add<T>(
        &mut self,
        list: impl FnOnce(&mut Self) -> &mut Vec<Registered<T>>,
        scope: Scope,
        value: T,
    ) -> Registration {
        self.registered += 1;
        let id = Registration(self.registered);
        list(self).push(Registered { id, scope, value });
        self.announce();
        id
    }

    fn announce(&self) {
        self.observers.iter().for_each(|observer| observer());
    }
}

/// The entries that apply to `target`.
pub(super) fn within<'e, T>(
    entries: &'e [Registered<T>],
    target: &Target,
) -> impl Iterator<Item = &'e Registered<T>> {
    entries.iter().filter(|entry| target.includes(&entry.scope))
}

/// The entry that shadows the others.
pub(super) fn nearest<'e, T>(entries: &'e [Registered<T>], target: &Target) -> Option<&'e Registered<T>> {
    within(entries, target).max_by_key(|entry| &entry.scope)
}

fn prepare(kind: Kind, section: Section) -> Result<(String, Prepared), RegisterError> {
    let Section { mut about, source, raw, complete } = section;
    if !about.order.is_finite() {
        return Err(RegisterError::NonFiniteOrder { kind, name: about.name });
    }
    // Turns -0 into 0, so that the two tie.
    about.order += 0.0;
    let parse = if raw { Template::raw } else { Template::parse };
    let body = match source {
        Source::Text(text) => Body::Parsed(parse(text)),
        Source::Provider(provider) => Body::Provided { provider, parse },
    };
    Ok((about.name.clone(), Prepared { about: Rc::new(about), body, complete }))
}
