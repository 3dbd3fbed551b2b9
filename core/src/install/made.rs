//! Making one change, and taking it back.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use signet_harness::{Change, Edit, InstallError};

use super::document::Document;
use super::node::Node;
use super::plan::Plan;

/// A change, with what it takes to undo it.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Made {
    pub change: Change,
    /// The value that an entry replaced.
    previous: Option<Value>,
    /// How many parts of an entry's key were there before.
    depth_found: usize,
}

impl Plan<'_> {
    pub(super) fn holds(&self, change: &Change) -> Result<bool, InstallError> {
        Ok(match change {
            Change::File { path, text } => self.node(path)? == Node::File(text.clone().into()),
            Change::Link { path, target } => self.node(path)? == Node::Link(target.clone()),
            Change::Setting { path, key, edit } => {
                let found = self.inspect(path, |document| document.get(key))?;
                match edit {
                    Edit::Set(value) => found.as_ref() == Some(value),
                    Edit::Include(member) => position(found.as_ref(), member).is_some(),
                }
            }
        })
    }

    /// The places of the changes that do not hold, for people to read.
    pub(crate) fn unmet(&self, changes: &[Change]) -> Result<Vec<String>, InstallError> {
        let mut places = Vec::new();
        for change in changes {
            if !self.holds(change)? {
                places.push(self.place_of(change));
            }
        }
        Ok(places)
    }

    pub(super) fn place_of(&self, change: &Change) -> String {
        let path = self.host.show(change.path());
        match change {
            Change::Setting { key, .. } => format!("`{}` in `{path}`", key.join(".")),
            Change::File { .. } | Change::Link { .. } => format!("`{path}`"),
        }
    }
}

impl Made {
    pub fn presumed(change: Change) -> Self {
        Self { change, previous: None, depth_found: 0 }
    }

    pub fn make(plan: &mut Plan, change: Change) -> Result<Self, InstallError> {
        let mut made = Self::presumed(change.clone());
        if plan.holds(&change)? {
            return Ok(made);
        }
        match change {
            Change::File { path, .. } | Change::Link { path, .. } if plan.node(&path)? == Node::Folder => {
                return Err(InstallError::Obstructed {
                    problem: format!("`{}` is a folder, where Signet needs a file", path.display()),
                    remedy: "move it away and run this again",
                });
            }
            Change::File { path, text } => plan.put_own(&path, text)?,
            Change::Link { path, target } => plan.put(&path, Node::Link(target))?,
            Change::Setting { path, key, edit } => plan.edit(&path, |document| {
                made.depth_found =
                    (1..=key.len()).take_while(|depth| document.contains(&key[..*depth])).count();
                match edit {
                    Edit::Set(value) => {
                        made.previous = document.get(&key);
                        document.set(&key, &value)
                    }
                    Edit::Include(member) => document.push(&key, &member),
                }
            })?,
        }
        Ok(made)
    }

    pub fn undo(&self, plan: &mut Plan) -> Result<(), InstallError> {
        match &self.change {
            Change::File { path, .. } if matches!(plan.node(path)?, Node::File(_)) => Ok(plan.remove(path)?),
            Change::Link { path, .. } if plan.holds(&self.change)? => Ok(plan.remove(path)?),
            Change::File { .. } | Change::Link { .. } => Ok(()),
            Change::Setting { path, key, edit } => {
                plan.edit(path, |document| self.undo_entry(document, key, edit))
            }
        }
    }

    fn undo_entry(&self, document: &mut Document, key: &[String], edit: &Edit) -> Result<(), InstallError> {
        let found = document.get(key);
        match (edit, &self.previous) {
            (Edit::Set(ours), Some(previous)) if found.as_ref() == Some(ours) => {
                document.set(key, previous)?
            }
            // The user has had the last word.
            (Edit::Set(_), Some(_)) => {}
            (Edit::Set(_), None) => document.remove(key),
            (Edit::Include(member), _) => {
                if let Some(at) = position(found.as_ref(), member) {
                    document.remove(&[key, &[at.to_string()]].concat());
                }
            }
        }
        for depth in (self.depth_found + 1..=key.len()).rev() {
            document.remove_if_empty(&key[..depth]);
        }
        Ok(())
    }
}

fn position(array: Option<&Value>, member: &Value) -> Option<usize> {
    array?.as_array()?.iter().position(|other| other == member)
}
