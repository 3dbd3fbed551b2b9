//! Adding, changing and finding agents.

use serde::Deserialize;
use signet_harness::hint::{Hint, did_you_mean};
use signet_harness::text;
use signet_store::agents::{self, Agent};
use signet_store::{Store, StoreError};

use crate::harnesses::{Harnesses, UnknownHarness};
use crate::signet::Signet;
use crate::workspace::is_plain_name;

const NAME_LIMIT: usize = 64;
const TEXT_LIMIT: usize = 100_000;

/// What to set. `None` leaves a field as it is, and an empty text clears it.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Fields {
    pub harness: Option<String>,
    pub model: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub description: Option<String>,
    pub appendix: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum AgentError {
    #[error("there is no agent `{name}`{suggestion}")]
    Unknown { name: String, suggestion: String },
    #[error("there is an agent `{0}` already")]
    Exists(String),
    #[error("`{0}` cannot name an agent or a type")]
    BadName(String),
    #[error("`{0}` cannot name a model")]
    BadModel(String),
    #[error("the {0} is over the limit of {TEXT_LIMIT} characters")]
    TooLong(&'static str),
    #[error(transparent)]
    Harness(#[from] UnknownHarness),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Hint for AgentError {
    fn hint(&self) -> Option<String> {
        Some(match self {
            Self::Unknown { .. } => {
                "`signet agent list` shows the agents, and `signet agent add` makes one".into()
            }
            Self::Exists(name) => format!("change it with `signet agent set {name}`"),
            Self::BadName(_) => {
                format!("use up to {NAME_LIMIT} letters, digits, hyphens, underscores and dots")
            }
            Self::BadModel(_) => "write it as the harness's own `--model` option takes it".into(),
            Self::TooLong(_) => "put long guidance into a skill".into(),
            Self::Harness(error) => return error.hint(),
            Self::Store(error) => return error.hint(),
        })
    }
}

pub fn find(store: &Store, name: &str) -> Result<Agent, AgentError> {
    let agents = agents::list(store)?;
    agents.iter().find(|agent| agent.name.eq_ignore_ascii_case(name)).cloned().ok_or_else(|| {
        AgentError::Unknown {
            name: name.into(),
            suggestion: did_you_mean(name, agents.iter().map(|agent| agent.name.as_str())),
        }
    })
}

/// Without a harness named, the agent gets the first that is connected.
pub fn add(signet: &Signet, name: &str, fields: Fields) -> Result<Agent, AgentError> {
    let usual =
        signet.connected().into_iter().chain(signet.harnesses.iter()).next().map(|connector| connector.id());
    let blank = Agent { name: name.into(), harness: usual.unwrap_or_default().into(), ..Agent::default() };
    let agent = fields.apply(blank, signet.harnesses)?;
    if agents::add(&signet.store, &agent)? { Ok(agent) } else { Err(AgentError::Exists(agent.name)) }
}

pub fn set(store: &Store, harnesses: Harnesses, name: &str, fields: Fields) -> Result<Agent, AgentError> {
    agents::update(store, || fields.apply(find(store, name)?, harnesses))
}

pub fn remove(store: &Store, name: &str) -> Result<(), AgentError> {
    Ok(agents::remove(store, &find(store, name)?.name)?)
}

/// Holds an agent from elsewhere to the rules for one that is added here.
pub(crate) fn check(agent: Agent, harnesses: Harnesses) -> Result<Agent, AgentError> {
    Fields::default().apply(agent, harnesses)
}

impl Fields {
    /// `old` with these fields set, and checked.
    fn apply(self, old: Agent, harnesses: Harnesses) -> Result<Agent, AgentError> {
        let optional = |new: Option<String>, old| match new.as_deref().map(str::trim) {
            None => old,
            Some("") => None,
            Some(new) => Some(new.to_owned()),
        };
        let agent = Agent {
            harness: harnesses.named(&self.harness.unwrap_or(old.harness))?.id().into(),
            model: optional(self.model, old.model),
            kind: optional(self.kind, old.kind),
            description: self.description.unwrap_or(old.description),
            appendix: self.appendix.unwrap_or(old.appendix),
            name: old.name,
        };
        for name in std::iter::once(&agent.name).chain(&agent.kind) {
            if !is_plain_name(name) || text::chars(name) > NAME_LIMIT {
                return Err(AgentError::BadName(name.clone()));
            }
        }
        // A harness would take it for an option.
        if let Some(model) = &agent.model
            && model.starts_with('-')
        {
            return Err(AgentError::BadModel(model.clone()));
        }
        for (field, text) in [("description", &agent.description), ("appendix", &agent.appendix)] {
            if text::chars(text) > TEXT_LIMIT {
                return Err(AgentError::TooLong(field));
            }
        }
        Ok(agent)
    }
}
