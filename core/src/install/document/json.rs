//! JSON, JSONC and JSON5.

use std::ops::Range;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::{Value, json};

use super::error::{SyntaxError, WrongShape};

const BLANKS: [char; 2] = [' ', '\t'];

/// Where the library's editor would disturb the user's layout, the text is edited and parsed again.
pub(super) struct Json {
    root: CstRootNode,
}

impl Json {
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        // No harness takes a missing comma, so such a file is broken for its owner too.
        let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
        match CstRootNode::parse(text, &options) {
            Ok(root) => Ok(Self { root }),
            Err(error) => Err(SyntaxError { line: error.line_display(), message: error.kind().to_string() }),
        }
    }

    pub fn text(&self) -> String {
        self.root.to_string()
    }

    /// Read from the data, where the last of two equal names counts, as it does for the harness.
    pub fn get(&self, key: &[String]) -> Option<Value> {
        let mut value = self.root.to_serde_value()?;
        for part in key {
            value = match value {
                Value::Object(mut table) => table.remove(part)?,
                Value::Array(array) => array.into_iter().nth(part.parse().ok()?)?,
                _ => return None,
            };
        }
        Some(value)
    }

    pub fn set(&mut self, key: &[String], value: &Value) -> Result<(), WrongShape> {
        let mut table = self.root.object_value_or_create().ok_or(WrongShape)?;
        for (depth, name) in key.iter().enumerate() {
            let rest_of_key = &key[depth + 1..];
            let Some(entry) = table.get(name) else {
                let nested = rest_of_key.iter().rfold(value.clone(), |inner, name| json!({name: inner}));
                return self.add_entry(&table, name, &nested);
            };
            if rest_of_key.is_empty() {
                entry.set_value(input(value));
            } else {
                table = entry.object_value().ok_or(WrongShape)?;
            }
        }
        self.replace_text(&self.text())
    }

    pub fn push(&mut self, key: &[String], member: &Value) -> Result<(), WrongShape> {
        let array = self.node(key).and_then(|node| node.as_array()).ok_or(WrongShape)?;
        array.append(input(member));
        self.replace_text(&self.text())
    }

    /// Takes out the entry and one comma, and returns whether it did. The editor's own removal would take
    /// the comments beside it too.
    pub fn remove(&mut self, key: &[String]) -> bool {
        let Some(entry) = self.entry(key) else { return false };
        let text = self.text();
        let entry_span = span(&entry);
        let mut before = text[..entry_span.start].to_owned();
        let mut after = text[entry_span.end..].to_owned();
        if let Some(comma) = leading_comma(entry.next_siblings()) {
            after.remove(span(&comma).start - entry_span.end);
        } else if let Some(comma) = leading_comma(entry.previous_siblings()) {
            before.remove(span(&comma).start);
        }
        self.replace_text(&close_gap(&before, &after)).is_ok()
    }

    fn add_entry(&mut self, table: &CstObject, name: &str, value: &Value) -> Result<(), WrongShape> {
        let is_on_one_line = !table.to_string().contains('\n');
        let last_value = table.properties().last().and_then(|entry| entry.value());
        match last_value {
            // The editor would spread such a table over many lines.
            Some(last_value) if is_on_one_line => {
                let mut text = self.text();
                text.insert_str(span(&last_value).end, &format!(", {}: {value}", json!(name)));
                self.replace_text(&text)
            }
            _ => {
                table.append(name, input(value));
                self.replace_text(&self.text())
            }
        }
    }

    fn replace_text(&mut self, text: &str) -> Result<(), WrongShape> {
        *self = Self::parse(text).map_err(|_| WrongShape)?;
        Ok(())
    }

    /// The value at `key`.
    fn node(&self, key: &[String]) -> Option<CstNode> {
        let mut node = self.root.value()?;
        for part in key {
            node = match node.as_array() {
                Some(array) => array.elements().into_iter().nth(part.parse().ok()?)?,
                None => node.as_object()?.get(part)?.value()?,
            };
        }
        Some(node)
    }

    /// The value at `key`, together with its name if it is in a table.
    fn entry(&self, key: &[String]) -> Option<CstNode> {
        let (name, parent) = key.split_last()?;
        match self.node(parent)?.as_object() {
            Some(table) => Some(table.get(name)?.into()),
            None => self.node(key),
        }
    }
}

/// The comma that `siblings` start with, not counting space and comments.
fn leading_comma(mut siblings: impl Iterator<Item = CstNode>) -> Option<CstNode> {
    siblings.find(|node| !node.is_trivia()).filter(CstNode::is_comma)
}

/// Joins the text on either side of a removed entry, without the space that belonged to the entry.
fn close_gap(before: &str, after: &str) -> String {
    let trimmed_before = before.trim_end_matches(BLANKS);
    let trimmed_after = after.trim_start_matches(BLANKS);
    let had_its_own_line = trimmed_before.ends_with('\n') && trimmed_after.starts_with('\n');
    let came_first = trimmed_before.ends_with(['\n', '{', '[']);
    if had_its_own_line {
        format!("{trimmed_before}{}", &trimmed_after[1..])
    } else if came_first {
        // What follows takes over its indent.
        format!("{before}{trimmed_after}")
    } else {
        format!("{trimmed_before}{after}")
    }
}

/// Where a node is in the whole text. Nodes do not know, so all that comes before is measured.
fn span(node: &CstNode) -> Range<usize> {
    let mut start = 0;
    for level in std::iter::once(node.clone()).chain(node.ancestors().map(CstNode::from)) {
        start += level.previous_siblings().map(|sibling| sibling.to_string().len()).sum::<usize>();
    }
    start..start + node.to_string().len()
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(members) => CstInputValue::Array(members.iter().map(input).collect()),
        Value::Object(map) => {
            CstInputValue::Object(map.iter().map(|(name, it)| (name.clone(), input(it))).collect())
        }
    }
}
