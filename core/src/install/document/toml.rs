//! TOML.

use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::error::{SyntaxError, WrongShape};

pub(super) struct Toml(DocumentMut);

impl Toml {
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        text.parse().map(Self).map_err(|error: toml_edit::TomlError| {
            let offset = error.span().map_or(0, |span| span.start);
            SyntaxError::at_offset(text.as_bytes(), offset, error.message().trim())
        })
    }

    pub fn get(&self, key: &[String]) -> Option<Value> {
        self.item(key).map(item_data)
    }

    pub fn contains(&self, key: &[String]) -> bool {
        self.item(key).is_some()
    }

    pub fn text(&self) -> String {
        self.0.to_string()
    }

    /// The editor puts a blank line above a new table only while it is not the first. This makes that
    /// line the table's own, as it is in a parsed one.
    pub fn fix_spacing(&mut self) {
        fix_spacing_below(self.0.as_table_mut());
    }

    pub fn set(&mut self, key: &[String], value: &Value) -> Result<(), WrongShape> {
        let (name, parents) = key.split_last().ok_or(WrongShape)?;
        let mut table: &mut dyn TableLike = self.0.as_table_mut();
        for name in parents {
            if !table.contains_key(name) {
                let mut parent = Table::new();
                parent.set_implicit(true);
                table.insert(name, Item::Table(parent));
            }
            table = table.get_mut(name).and_then(Item::as_table_like_mut).ok_or(WrongShape)?;
        }
        match table.get_mut(name).and_then(Item::as_value_mut) {
            Some(old) => {
                let comments = old.decor().clone();
                *old = inline(value);
                *old.decor_mut() = comments;
            }
            None => {
                table.insert(name, item(value));
            }
        }
        Ok(())
    }

    pub fn push(&mut self, key: &[String], member: &Value) -> Result<(), WrongShape> {
        self.item_mut(key).and_then(Item::as_array_mut).ok_or(WrongShape)?.push(inline(member));
        Ok(())
    }

    /// Returns whether there was such an entry.
    pub fn remove(&mut self, key: &[String]) -> bool {
        let Some((last, parent)) = key.split_last() else { return false };
        if !self.contains(key) {
            return false;
        }
        match (self.item_mut(parent), last.parse::<usize>()) {
            (Some(Item::ArrayOfTables(tables)), Ok(index)) => drop(tables.remove(index)),
            (Some(Item::Value(toml_edit::Value::Array(array))), Ok(index)) => drop(array.remove(index)),
            (Some(Item::Value(toml_edit::Value::InlineTable(table))), _) => drop(table.remove(last)),
            (Some(Item::Table(table)), _) => drop(table.remove(last)),
            _ => return false,
        }
        true
    }

    fn item(&self, key: &[String]) -> Option<&Item> {
        key.iter().try_fold(self.0.as_item(), |item, part| match item.as_table_like() {
            Some(table) => table.get(part),
            None => item.get(part.parse::<usize>().ok()?),
        })
    }

    fn item_mut(&mut self, key: &[String]) -> Option<&mut Item> {
        key.iter().try_fold(self.0.as_item_mut(), |item, part| {
            if item.is_table_like() {
                item.as_table_like_mut()?.get_mut(part)
            } else {
                item.get_mut(part.parse::<usize>().ok()?)
            }
        })
    }
}

fn fix_spacing_below(parent: &mut Table) {
    for table in parent.iter_mut().filter_map(|(_, item)| item.as_table_mut()) {
        if table.decor().prefix().is_none() && (!table.is_implicit() || !table.get_values().is_empty()) {
            table.decor_mut().set_prefix("\n");
        }
        fix_spacing_below(table);
    }
}

fn item_data(item: &Item) -> Value {
    match item {
        Item::None => Value::Null,
        Item::Value(value) => value_data(value),
        Item::Table(table) => table_data(table),
        Item::ArrayOfTables(tables) => tables.iter().map(table_data).collect(),
    }
}

fn table_data(table: &Table) -> Value {
    table.iter().map(|(name, item)| (name, item_data(item))).collect()
}

fn value_data(value: &toml_edit::Value) -> Value {
    match value {
        toml_edit::Value::String(text) => text.value().as_str().into(),
        toml_edit::Value::Integer(number) => (*number.value()).into(),
        toml_edit::Value::Float(number) => (*number.value()).into(),
        toml_edit::Value::Boolean(flag) => (*flag.value()).into(),
        toml_edit::Value::Datetime(time) => time.value().to_string().into(),
        toml_edit::Value::Array(members) => members.iter().map(value_data).collect(),
        toml_edit::Value::InlineTable(table) => {
            table.iter().map(|(name, value)| (name, value_data(value))).collect()
        }
    }
}

/// An object gets a header of its own, unless it holds only other objects.
fn item(value: &Value) -> Item {
    let Value::Object(map) = value else { return Item::Value(inline(value)) };
    let mut table: Table = map.iter().map(|(name, value)| (name, item(value))).collect();
    table.set_implicit(!map.is_empty());
    Item::Table(table)
}

fn inline(value: &Value) -> toml_edit::Value {
    match value {
        Value::Null => "".into(),
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => match number.as_i64() {
            Some(integer) => integer.into(),
            None => number.as_f64().unwrap_or_default().into(),
        },
        Value::String(text) => text.into(),
        Value::Array(members) => members.iter().map(inline).collect(),
        Value::Object(map) => map.iter().map(|(name, value)| (name, inline(value))).collect(),
    }
}
