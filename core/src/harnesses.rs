//! The list of harnesses that the executable knows.

use signet_harness::hint::{Hint, did_you_mean};
use signet_harness::{Connector, text};

#[derive(Clone, Copy)]
pub struct Harnesses(pub &'static [&'static dyn Connector]);

impl Harnesses {
    pub fn iter(self) -> impl Iterator<Item = &'static dyn Connector> {
        self.0.iter().copied()
    }

    pub fn ids(self) -> Vec<&'static str> {
        self.iter().map(|connector| connector.id()).collect()
    }

    pub fn find(self, id: &str) -> Option<&'static dyn Connector> {
        self.iter().find(|connector| connector.id().eq_ignore_ascii_case(id))
    }

    /// The connector that a user named.
    pub fn named(self, id: &str) -> Result<&'static dyn Connector, UnknownHarness> {
        self.find(id).ok_or_else(|| UnknownHarness {
            id: id.into(),
            suggestion: did_you_mean(id, self.ids()),
            known: self.ids(),
        })
    }

    /// The connectors that a user named, each once. `all` names every one.
    pub fn chosen(self, ids: &[String]) -> Result<Vec<&'static dyn Connector>, UnknownHarness> {
        let (all, named): (Vec<_>, Vec<_>) = ids.iter().partition(|id| id.eq_ignore_ascii_case("all"));
        let named = named.iter().map(|id| Ok(self.named(id)?.id())).collect::<Result<Vec<_>, _>>()?;
        Ok(self.iter().filter(|connector| !all.is_empty() || named.contains(&connector.id())).collect())
    }

    /// Text as every harness carries it unchanged.
    pub fn portable(self, text: &str) -> String {
        self.escape_markers(text::normalise(text))
    }

    /// Text that no harness takes for its own.
    pub fn escape_markers(self, text: String) -> String {
        self.iter()
            .fold(text, |text, connector| text::escape_markers(text, connector.harness().control_markers))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("unknown harness `{id}`{suggestion}")]
pub struct UnknownHarness {
    id: String,
    suggestion: String,
    known: Vec<&'static str>,
}

impl Hint for UnknownHarness {
    fn hint(&self) -> Option<String> {
        Some(format!("the harnesses are {}", self.known.join(", ")))
    }
}
