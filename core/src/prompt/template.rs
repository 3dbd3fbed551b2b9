//! Text with `{{name}}` in it, parsed once and rendered many times.

use std::ops::Range;

/// `{{name}}` and `{{ name }}` are references. All other braces are text.
#[derive(Debug, Clone)]
pub struct Template {
    text: String,
    references: Vec<Reference>,
}

#[derive(Debug, Clone)]
struct Reference {
    whole: Range<usize>,
    name: Range<usize>,
}

/// A long value, referred to many times, would fill the memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the values of its variables come to over the limit of {} MB", Template::VALUE_LIMIT >> 20)]
pub struct TooLong;

impl Template {
    /// The most bytes of values that go into one prompt.
    pub const VALUE_LIMIT: usize = 16 << 20;

    pub fn parse(text: String) -> Self {
        Self::parse_with(text, is_variable_name)
    }

    /// With another rule for which words of letters, digits and `_` are names.
    pub fn parse_with(text: String, is_name: fn(&str) -> bool) -> Self {
        // An attempt stops at the next brace, so each byte is read at most twice.
        let references = memchr::memchr_iter(b'{', text.as_bytes())
            .filter_map(|at| reference_at(&text, at, is_name))
            .collect();
        Self { text, references }
    }

    /// Text in which nothing is a reference.
    pub fn raw(text: String) -> Self {
        Self { text, references: Vec::new() }
    }

    /// The bytes of values that [`render`](Self::render) would put in, found without copying any. Where
    /// the text or the values are a user's, hold this against [`VALUE_LIMIT`](Self::VALUE_LIMIT) first.
    pub fn size_of_values<'v, E>(
        &self,
        mut value_of: impl FnMut(&str) -> Result<&'v str, E>,
    ) -> Result<usize, E> {
        let mut size = 0_usize;
        for reference in &self.references {
            size = size.saturating_add(value_of(&self.text[reference.name.clone()])?.len());
        }
        Ok(size)
    }

    /// Values go in as they are, and are not scanned again.
    pub fn render<'v, E>(&self, mut value_of: impl FnMut(&str) -> Result<&'v str, E>) -> Result<String, E> {
        const USUAL_VALUE: usize = 32;
        let mut rendered = String::with_capacity(self.text.len() + USUAL_VALUE * self.references.len());
        let mut copied = 0;
        for reference in &self.references {
            rendered.push_str(&self.text[copied..reference.whole.start]);
            rendered.push_str(value_of(&self.text[reference.name.clone()])?);
            copied = reference.whole.end;
        }
        Ok(rendered + &self.text[copied..])
    }
}

pub(super) fn is_variable_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

fn reference_at(text: &str, start: usize, is_name: fn(&str) -> bool) -> Option<Reference> {
    let from_name = text[start..].strip_prefix("{{")?.trim_start_matches(' ');
    let after_name = from_name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let after = after_name.trim_start_matches(' ').strip_prefix("}}")?;
    let offset = |rest: &str| text.len() - rest.len();
    let name = offset(from_name)..offset(after_name);
    if !is_name(&text[name.clone()]) {
        return None;
    }
    Some(Reference { whole: start..offset(after), name })
}
