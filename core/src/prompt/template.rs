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

impl Template {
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
    is_name(&text[name.clone()]).then(|| Reference { whole: start..offset(after), name })
}
