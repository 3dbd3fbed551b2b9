//! Sections and contexts, as they are registered.

use super::scope::Target;

/// Why a provider or a listener has no result.
pub type ProviderError = Box<dyn std::error::Error>;

pub(super) type Provider<'a, T> = Box<dyn Fn(&Target) -> Result<T, ProviderError> + 'a>;

/// Where text comes from.
pub enum Source<'a> {
    Text(String),
    /// Run at each assembly in which the text is needed.
    Provider(Provider<'a, String>),
}

impl<'a> Source<'a> {
    pub fn provider(provider: impl Fn(&Target) -> Result<String, ProviderError> + 'a) -> Self {
        Self::Provider(Box::new(provider))
    }
}

impl From<&str> for Source<'_> {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Source<'_> {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

/// All that is known of a section but its text.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct About {
    pub name: String,
    pub order: f64,
    /// Where it was defined, for people to read.
    pub origin: String,
    /// The most characters of its own text that are kept.
    pub budget: Option<usize>,
    /// Its turn to give way when the whole is too long, lowest first. Without one it never does.
    pub gives_way: Option<u8>,
    /// Where a reader finds all of it when it is cut: a path or a command.
    pub rest: Option<String>,
    /// Its text is set off in a [`block`](crate::text::block) named after it, out of which it cannot break.
    pub framed: bool,
}

/// A section of the prompt, or a context.
pub struct Section<'a> {
    pub about: About,
    pub source: Source<'a>,
    /// `{{name}}` is text here, not a reference.
    pub raw: bool,
    /// It stands alone: all other sections are left out.
    pub complete: bool,
}

impl<'a> Section<'a> {
    pub fn new(name: impl Into<String>, order: f64, source: impl Into<Source<'a>>) -> Self {
        let about = About { name: name.into(), order, ..About::default() };
        Self { about, source: source.into(), raw: false, complete: false }
    }

    pub fn raw(self) -> Self {
        Self { raw: true, ..self }
    }

    pub fn complete(self) -> Self {
        Self { complete: true, ..self }
    }

    /// Someone's own words: never interpolated, and unable to pose as another section.
    pub fn quoted(mut self) -> Self {
        self.about.framed = true;
        self.raw()
    }

    pub fn origin(mut self, origin: impl Into<String>) -> Self {
        self.about.origin = origin.into();
        self
    }

    pub fn budget(mut self, characters: usize) -> Self {
        self.about.budget = Some(characters);
        self
    }

    pub fn gives_way(mut self, turn: impl Into<u8>) -> Self {
        self.about.gives_way = Some(turn.into());
        self
    }

    pub fn rest(mut self, location: impl Into<String>) -> Self {
        self.about.rest = Some(location.into());
        self
    }
}
