//! TOML.

use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::{Mistake, WrongShape, line_at};

pub(super) struct Toml(DocumentMut);

impl Toml {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        text.parse().map(Self).map_err(|error: toml_edit::TomlError| {
            (
                line_at(text.as_bytes(), error.span().map_or(0, |span| span.start)),
                error.message().trim().into(),
            )
        })
    }

    pub fn data(&self) -> Value {
        self.0.as_item().clone().into_value().map_or(Value::Null, |table| data(&table))
    }

    pub fn text(&self) -> String {
        self.0.to_string()
    }

    pub fn set(&mut self, key: &[String], value: &Value) -> Result<(), WrongShape> {
        let (name, way) = key.split_last().ok_or(WrongShape)?;
        let mut table: &mut dyn TableLike = self.0.as_table_mut();
        for name in way {
            if !table.contains_key(name) {
                table.insert(name, item(&Value::Object(Default::default())));
            }
            table = table.get_mut(name).and_then(Item::as_table_like_mut).ok_or(WrongShape)?;
        }
        match table.get_mut(name).and_then(Item::as_value_mut) {
            Some(old) => {
                let comments = old.decor().clone();
                *old = inline(value);
                *old.decor_mut() = comments;
            }
            None => drop(table.insert(name, item(value))),
        }
        Ok(())
    }

    pub fn push(&mut self, key: &[String], member: &Value) -> Option<()> {
        self.item(key)?.as_array_mut()?.push(inline(member));
        Some(())
    }

    pub fn remove(&mut self, key: &[String]) -> Option<()> {
        let (last, way) = key.split_last()?;
        let place = |length: usize| last.parse().ok().filter(|at| *at < length);
        match self.item(way)? {
            Item::ArrayOfTables(tables) => drop(tables.remove(place(tables.len())?)),
            Item::Value(toml_edit::Value::Array(array)) => drop(array.remove(place(array.len())?)),
            table => drop(table.as_table_like_mut()?.remove(last)),
        }
        Some(())
    }

    fn item(&mut self, key: &[String]) -> Option<&mut Item> {
        key.iter().try_fold(self.0.as_item_mut(), |item, part| {
            if item.is_table_like() {
                item.as_table_like_mut()?.get_mut(part)
            } else {
                item.get_mut(part.parse::<usize>().ok()?)
            }
        })
    }
}

fn data(value: &toml_edit::Value) -> Value {
    match value {
        toml_edit::Value::String(text) => text.value().as_str().into(),
        toml_edit::Value::Integer(number) => (*number.value()).into(),
        toml_edit::Value::Float(number) => (*number.value()).into(),
        toml_edit::Value::Boolean(flag) => (*flag.value()).into(),
        toml_edit::Value::Datetime(time) => time.value().to_string().into(),
        toml_edit::Value::Array(members) => members.iter().map(data).collect(),
        toml_edit::Value::InlineTable(table) => {
            table.iter().map(|(name, value)| (name, data(value))).collect()
        }
    }
}

/// An object gets a header of its own, once it has a value directly under it.
fn item(value: &Value) -> Item {
    let Value::Object(map) = value else { return Item::Value(inline(value)) };
    let mut table: Table = map.iter().map(|(name, value)| (name, item(value))).collect();
    table.set_implicit(true);
    Item::Table(table)
}

fn inline(value: &Value) -> toml_edit::Value {
    match value {
        Value::Null => "".into(),
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Into::into)
        }
        Value::String(text) => text.into(),
        Value::Array(members) => members.iter().map(inline).collect(),
        Value::Object(map) => map.iter().map(|(name, value)| (name, inline(value))).collect(),
    }
}
