//! Tools as the model is told of them.

use std::collections::HashSet;

use signet_harness::ToolSchema;

use super::error::RegisterError;

pub(super) const UNLISTED: &str = "<unlisted-tools>";

/// One contributor's tools.
#[derive(Debug, Clone, Default)]
pub struct Tools {
    pub schemas: Vec<ToolSchema>,
    /// Further names that settings may mention: tools that exist, but not for this target.
    pub known_names: Vec<String>,
}

/// The tools' names in order, with `<unlisted-tools>` standing for the rest.
#[derive(Debug, Clone)]
pub struct ToolOrder(Vec<String>);

impl ToolOrder {
    pub fn new(names: Vec<String>) -> Result<Self, RegisterError> {
        let mut seen = HashSet::new();
        if let Some(repeated) = names.iter().find(|name| !seen.insert(name.as_str())) {
            return Err(RegisterError::OrderedTwice(repeated.clone()));
        }
        if !seen.contains(UNLISTED) {
            return Err(RegisterError::NoPlaceForUnlisted);
        }
        Ok(Self(names))
    }

    /// These tools in this order, then the rest.
    pub fn first(names: Vec<String>) -> Self {
        Self(names.into_iter().chain([UNLISTED.into()]).collect())
    }

    /// The tools that it names.
    pub(super) fn listed(&self) -> impl Iterator<Item = &String> {
        self.0.iter().filter(|name| *name != UNLISTED)
    }

    pub(super) fn place(&self, name: &str) -> Option<usize> {
        let place_of = |wanted: &str| self.0.iter().position(|listed| listed == wanted);
        place_of(name).or_else(|| place_of(UNLISTED))
    }
}
