//! A user's configuration file, edited an entry at a time with all else kept as it was.

mod error;
mod json;
mod layout;
#[cfg(test)]
mod tests;
mod toml;

use std::path::{Path, PathBuf};

use serde_json::Value;
use signet_harness::InstallError;

use self::error::{SyntaxError, WrongShape};
use self::json::Json;
use self::toml::Toml;

/// A key is a path of names, with numbers for places in arrays.
pub struct Document {
    path: PathBuf,
    /// The file's text, without the edits that are not yet saved.
    source: String,
    tree: Tree,
    unsaved: Unsaved,
}

enum Tree {
    Json(Json),
    Toml(Toml),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Unsaved {
    Nothing,
    Additions,
    /// These can leave an empty table in the tree that its text does not show.
    Removals,
}

impl Document {
    /// TOML by its extension, else JSON5.
    pub fn parse(path: &Path, bytes: Vec<u8>) -> Result<Self, InstallError> {
        let source = String::from_utf8(bytes).map_err(|error| {
            let offset = error.utf8_error().valid_up_to();
            unparsable(path, SyntaxError::at_offset(error.as_bytes(), offset, "it is not UTF-8"))
        })?;
        let text = layout::normalised(&source);
        let tree = match path.extension() {
            Some(extension) if extension == "toml" => Toml::parse(&text).map(Tree::Toml),
            _ => Json::parse(&text).map(Tree::Json),
        };
        let tree = tree.map_err(|error| unparsable(path, error))?;
        Ok(Self { path: path.into(), source, tree, unsaved: Unsaved::Nothing })
    }

    /// The file's bytes, as they were parsed or last saved.
    pub fn source(&self) -> &[u8] {
        self.source.as_bytes()
    }

    /// The whole file; `Null` for a JSON file with nothing in it.
    pub fn data(&self) -> Value {
        self.get(&[]).unwrap_or_default()
    }

    pub fn get(&self, key: &[String]) -> Option<Value> {
        match &self.tree {
            Tree::Json(json) => json.get(key),
            Tree::Toml(toml) => toml.get(key),
        }
    }

    pub fn contains(&self, key: &[String]) -> bool {
        match &self.tree {
            Tree::Json(json) => json.get(key).is_some(),
            Tree::Toml(toml) => toml.contains(key),
        }
    }

    /// Creates the tables on the way to `key` where they are missing.
    pub fn set(&mut self, key: &[String], value: &Value) -> Result<(), InstallError> {
        let edit = match self.get(key) {
            Some(old) if old == *value => return Ok(()),
            Some(_) => Unsaved::Removals,
            None => Unsaved::Additions,
        };
        let result = match &mut self.tree {
            Tree::Json(json) => json.set(key, value),
            Tree::Toml(toml) => toml.set(key, value),
        };
        result.map_err(|WrongShape| self.wrong_shape(key))?;
        self.unsaved = self.unsaved.max(edit);
        Ok(())
    }

    /// Adds to the array at `key`, which is created if it is missing.
    pub fn push(&mut self, key: &[String], member: &Value) -> Result<(), InstallError> {
        if !self.contains(key) {
            return self.set(key, &Value::Array(vec![member.clone()]));
        }
        let result = match &mut self.tree {
            Tree::Json(json) => json.push(key, member),
            Tree::Toml(toml) => toml.push(key, member),
        };
        result.map_err(|WrongShape| self.wrong_shape(key))?;
        self.unsaved = self.unsaved.max(Unsaved::Additions);
        Ok(())
    }

    pub fn remove(&mut self, key: &[String]) {
        let was_there = match &mut self.tree {
            Tree::Json(json) => json.remove(key),
            Tree::Toml(toml) => toml.remove(key),
        };
        if was_there {
            self.unsaved = Unsaved::Removals;
        }
    }

    pub fn remove_if_empty(&mut self, key: &[String]) {
        match self.get(key) {
            Some(Value::Array(array)) if array.is_empty() => self.remove(key),
            Some(Value::Object(table)) if table.is_empty() => self.remove(key),
            _ => {}
        }
    }

    pub fn is_edited(&self) -> bool {
        self.unsaved != Unsaved::Nothing
    }

    /// The same document with the edits written into its [`source`](Self::source).
    pub fn saved(mut self) -> Result<Self, InstallError> {
        let (edited, comment_mark) = match &self.tree {
            Tree::Json(json) => (json.text(), "//"),
            Tree::Toml(toml) => (toml.text(), "#"),
        };
        let source = layout::restored(&self.source, &edited, comment_mark);
        // Parsing is most of the cost of a large TOML file, so its tree stays while it matches the text.
        if let (Tree::Toml(toml), Unsaved::Additions) = (&mut self.tree, self.unsaved) {
            toml.fix_spacing();
            if toml.text() == layout::normalised(&source) {
                return Ok(Self { source, unsaved: Unsaved::Nothing, ..self });
            }
        }
        drop(self.tree);
        Self::parse(&self.path, source.into())
    }

    fn wrong_shape(&self, key: &[String]) -> InstallError {
        let (path, key) = (self.path.display(), key.join("."));
        InstallError::Obstructed {
            problem: format!("`{path}` has something else where `{key}` belongs"),
            remedy: "mend that entry and run this again",
        }
    }
}

fn unparsable(path: &Path, SyntaxError { line, message }: SyntaxError) -> InstallError {
    InstallError::Unparsable { path: path.into(), line, message }
}
