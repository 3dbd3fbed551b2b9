//! A user's configuration file, edited an entry at a time with all else kept as it was.

mod json;
#[cfg(test)]
mod tests;
mod toml;

use std::path::{Path, PathBuf};

use serde_json::Value;
use similar::{Algorithm, DiffTag};

use super::InstallError;

const BOM: char = '\u{feff}';

/// A key is a path of names, with numbers for places in arrays.
pub struct Document {
    path: PathBuf,
    original: String,
    tree: Tree,
}

enum Tree {
    Json(json::Json),
    Toml(toml::Toml),
}

/// A line's number, and what is wrong there.
type Mistake = (usize, String);

/// Something on the way to a key is not a table, or what should be an array is not.
struct WrongShape;

impl Document {
    /// TOML by its extension, else JSON5.
    pub fn parse(path: &Path, bytes: Vec<u8>) -> Result<Self, InstallError> {
        let unparsable =
            |(line, message): Mistake| InstallError::Unparsable { path: path.into(), line, message };
        let original = String::from_utf8(bytes).map_err(|error| {
            unparsable((
                line_at(error.as_bytes(), error.utf8_error().valid_up_to()),
                "it is not UTF-8".into(),
            ))
        })?;
        let text = original.trim_start_matches(BOM).replace("\r\n", "\n");
        let tree = match path.extension() {
            Some(extension) if extension == "toml" => toml::Toml::parse(&text).map(Tree::Toml),
            _ => json::Json::parse(&text).map(Tree::Json),
        };
        Ok(Self { path: path.into(), tree: tree.map_err(unparsable)?, original })
    }

    pub fn data(&self) -> Value {
        match &self.tree {
            Tree::Json(json) => json.data(),
            Tree::Toml(toml) => toml.data(),
        }
    }

    pub fn get(&self, key: &[String]) -> Option<Value> {
        key.iter().try_fold(self.data(), |value, part| match value {
            Value::Object(mut map) => map.remove(part),
            Value::Array(array) => array.into_iter().nth(part.parse().ok()?),
            _ => None,
        })
    }

    pub fn set(&mut self, key: &[String], value: &Value) -> Result<(), InstallError> {
        let edited = match &mut self.tree {
            Tree::Json(json) => json.set(key, value),
            Tree::Toml(toml) => toml.set(key, value),
        };
        edited.map_err(|WrongShape| self.wrong_shape(key))
    }

    pub fn push(&mut self, key: &[String], member: &Value) -> Result<(), InstallError> {
        if self.get(key).is_none() {
            return self.set(key, &Value::Array(vec![member.clone()]));
        }
        let edited = match &mut self.tree {
            Tree::Json(json) => json.push(key, member),
            Tree::Toml(toml) => toml.push(key, member),
        };
        edited.ok_or_else(|| self.wrong_shape(key))
    }

    pub fn remove(&mut self, key: &[String]) {
        match &mut self.tree {
            Tree::Json(json) => json.remove(key),
            Tree::Toml(toml) => toml.remove(key),
        };
    }

    pub fn remove_if_empty(&mut self, key: &[String]) {
        let is_empty =
            |value: Value| value == Value::Array(Vec::new()) || value == Value::Object(Default::default());
        if self.get(key).is_some_and(is_empty) {
            self.remove(key);
        }
    }

    /// The editors normalise line ends and drop the comments above what they remove. So unchanged lines
    /// and the user's comments are taken from the original, and only new lines from the editor.
    pub fn into_bytes(self) -> Vec<u8> {
        let edited = match &self.tree {
            Tree::Json(json) => json.text(),
            Tree::Toml(toml) => toml.text(),
        };
        let body = self.original.trim_start_matches(BOM);
        let originals: Vec<_> = body.split_inclusive('\n').collect();
        let (old, new): (Vec<_>, Vec<_>) = (body.lines().collect(), edited.lines().collect());
        let is_users_comment = |line: &&&str| {
            let is_comment =
                line.trim_start().starts_with(if matches!(self.tree, Tree::Toml(_)) { "#" } else { "//" });
            is_comment && !line.contains("Signet") && !new.iter().any(|kept| kept.contains(line.trim()))
        };

        let mut text = self.original[..self.original.len() - body.len()].to_owned();
        for change in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
            let (tag, old_range, new_range) = change.as_tag_tuple();
            let replaced = &originals[old_range];
            let model = replaced.first().filter(|line| line.ends_with('\n')).unwrap_or(&body);
            let newline = if model.contains("\r\n") { "\r\n" } else { "\n" };
            let lines: Vec<_> = match tag {
                DiffTag::Equal => replaced.iter().collect(),
                _ => replaced.iter().filter(is_users_comment).chain(&new[new_range]).collect(),
            };
            text.extend(
                lines.into_iter().flat_map(|&line| [line, if line.ends_with('\n') { "" } else { newline }]),
            );
        }
        if !body.is_empty() && !body.ends_with('\n') {
            text.truncate(text.trim_end_matches(['\r', '\n']).len());
        }
        text.into()
    }

    fn wrong_shape(&self, key: &[String]) -> InstallError {
        InstallError::Refused {
            problem: format!(
                "`{}` has something else where `{}` belongs",
                self.path.display(),
                key.join(".")
            ),
            remedy: "nothing was changed; mend that entry and run this again".into(),
        }
    }
}

fn line_at(bytes: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &bytes[..offset.min(bytes.len())]).count() + 1
}
