//! JSON, JSONC and JSON5.

use std::ops::Range;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::{Value, json};

use super::{Mistake, WrongShape};

pub(super) struct Json(CstRootNode);

impl Json {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        // No harness takes a missing comma, so such a file is broken for its owner too.
        let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
        CstRootNode::parse(text, &options)
            .map(Self)
            .map_err(|error| (error.line_display(), error.kind().to_string()))
    }

    pub fn data(&self) -> Value {
        self.0.to_serde_value().unwrap_or_default()
    }

    pub fn text(&self) -> String {
        self.0.to_string()
    }

    pub fn set(&mut self, key: &[String], value: &Value) -> Result<(), WrongShape> {
        let mut table = self.0.object_value_or_create().ok_or(WrongShape)?;
        for (depth, name) in key.iter().enumerate() {
            let below = &key[depth + 1..];
            match table.get(name) {
                Some(entry) if below.is_empty() => entry.set_value(input(value)),
                Some(entry) => table = entry.object_value().ok_or(WrongShape)?,
                None => {
                    let nested = below.iter().rfold(value.clone(), |inner, name| json!({name: inner}));
                    append(&table, name, &nested);
                    break;
                }
            }
        }
        *self = Self::parse(&self.text()).map_err(|_| WrongShape)?;
        Ok(())
    }

    pub fn push(&self, key: &[String], member: &Value) -> Option<()> {
        self.node(key)?.as_array()?.append(input(member));
        Some(())
    }

    /// Takes out the entry and one comma. The editor's own removal would take the comments beside it too.
    pub fn remove(&mut self, key: &[String]) -> Option<()> {
        let (last, way) = key.split_last()?;
        let entry: CstNode = match self.node(way)?.as_object() {
            Some(table) => table.get(last)?.into(),
            None => self.node(key)?,
        };
        let mut text = self.text();
        let mut own = span(&entry);
        let comma_after = entry.next_siblings().find(|node| !node.is_trivia()).filter(CstNode::is_comma);
        let comma_before = entry.previous_siblings().find(|node| !node.is_trivia()).filter(CstNode::is_comma);
        match (comma_after, comma_before) {
            (Some(comma), _) => text.replace_range(span(&comma), ""),
            (None, Some(comma)) => {
                text.replace_range(span(&comma), "");
                own = own.start - 1..own.end - 1;
            }
            (None, None) => {}
        }
        let (before, after) = (&text[..own.start], &text[own.end..]);
        let (bare_before, bare_after) =
            (before.trim_end_matches([' ', '\t']), after.trim_start_matches([' ', '\t']));
        let rest = match (bare_before.ends_with(['\n', '{', '[']), bare_after.strip_prefix('\n')) {
            (true, Some(next_line)) if bare_before.ends_with('\n') => [bare_before, next_line],
            (true, _) => [before, bare_after],
            (false, _) => [bare_before, after],
        };
        *self = Self::parse(&rest.concat()).ok()?;
        Some(())
    }

    fn node(&self, key: &[String]) -> Option<CstNode> {
        key.iter().try_fold(self.0.value()?, |node, part| match node.as_array() {
            Some(array) => array.elements().into_iter().nth(part.parse().ok()?),
            None => node.as_object()?.get(part)?.value(),
        })
    }
}

/// The editor would spread a one-line table over many lines to add to it. It takes a number's text as
/// it is, though, so there the new entry rides on the last value.
fn append(table: &CstObject, name: &str, value: &Value) {
    let last = table.properties().pop().filter(|_| !table.to_string().contains('\n'));
    match last.and_then(|last| Some((last.value()?.to_string(), last))) {
        Some((old, last)) => {
            last.set_value(CstInputValue::Number(format!("{old}, {}: {value}", json!(name))))
        }
        None => drop(table.append(name, input(value))),
    }
}

/// Where a node is in the whole text.
fn span(node: &CstNode) -> Range<usize> {
    let lineage = std::iter::once(node.clone()).chain(node.ancestors().map(CstNode::from));
    let start = lineage
        .flat_map(|node| node.previous_siblings().collect::<Vec<_>>())
        .map(|it| it.to_string().len())
        .sum();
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
