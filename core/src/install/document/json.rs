//! JSON, JSONC and JSON5.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstRootNode};
use serde_json::Value;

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

    pub fn set(&self, key: &[String], value: &Value) -> Result<(), WrongShape> {
        let (name, tables) = key.split_last().ok_or(WrongShape)?;
        let root = self.0.object_value_or_create().ok_or(WrongShape)?;
        let table = tables
            .iter()
            .try_fold(root, |table, name| table.object_value_or_create(name))
            .ok_or(WrongShape)?;
        match table.get(name) {
            Some(entry) => entry.set_value(input(value)),
            None => drop(table.append(name, input(value))),
        }
        Ok(())
    }

    pub fn push(&self, key: &[String], member: &Value) -> Option<()> {
        self.node(key)?.as_array()?.append(input(member));
        Some(())
    }

    pub fn remove(&self, key: &[String]) -> Option<()> {
        let (last, way) = key.split_last()?;
        match self.node(way)?.as_object() {
            Some(table) => table.get(last)?.remove(),
            None => self.node(key)?.remove(),
        }
        Some(())
    }

    fn node(&self, key: &[String]) -> Option<CstNode> {
        key.iter().try_fold(self.0.value()?, |node, part| match node.as_array() {
            Some(array) => array.elements().into_iter().nth(part.parse().ok()?),
            None => node.as_object()?.get(part)?.value(),
        })
    }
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
