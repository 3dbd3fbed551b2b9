//! The agents in the store.

use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use crate::hint::did_you_mean;
use crate::signet::UnknownHarness;
use crate::store::StoreError;
use crate::workspace::is_plain_name;
use crate::{Hint, Signet, text};

const NAME_LIMIT: usize = 64;
const TEXT_LIMIT: usize = 100_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Agent {
    pub name: String,
    pub harness: String,
    pub model: Option<String>,
    /// Agents of one type share the `agent` scope of that name.
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub description: String,
    /// Plain text that follows each task.
    pub appendix: String,
}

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
            Self::BadName(_) => format!("use up to {NAME_LIMIT} letters, digits, `-`, `_` and `.`"),
            Self::BadModel(_) => "write it as the harness's own `--model` option takes it".into(),
            Self::TooLong(_) => "put long guidance into a skill".into(),
            Self::Harness(error) => return error.hint(),
            Self::Store(error) => return error.hint(),
        })
    }
}

/// In the order in which they were added.
pub fn list(signet: &Signet) -> Result<Vec<Agent>, StoreError> {
    let Some(store) = signet.existing_store()? else { return Ok(Vec::new()) };
    let read = |row: &Row| {
        Ok(Agent {
            name: row.get(0)?,
            harness: row.get(1)?,
            model: row.get(2)?,
            kind: row.get(3)?,
            description: row.get(4)?,
            appendix: row.get(5)?,
        })
    };
    let sql = "SELECT name, harness, model, type, description, appendix FROM agents ORDER BY rowid";
    Ok(store.db.prepare(sql)?.query_map([], read)?.collect::<Result<_, _>>()?)
}

pub fn find(signet: &Signet, name: &str) -> Result<Agent, AgentError> {
    let agents = list(signet)?;
    agents.iter().find(|agent| agent.name.eq_ignore_ascii_case(name)).cloned().ok_or_else(|| {
        AgentError::Unknown {
            name: name.into(),
            suggestion: did_you_mean(name, agents.iter().map(|agent| agent.name.as_str())),
        }
    })
}

/// Without a harness named, the agent gets the first that is connected.
pub fn add(signet: &Signet, name: &str, fields: Fields) -> Result<Agent, AgentError> {
    let connected = crate::install::connected(signet);
    let usual = connected.iter().chain(signet.connectors).next().map(|connector| connector.id());
    let blank = Agent { name: name.into(), harness: usual.unwrap_or_default().into(), ..Agent::default() };
    let agent = blank.with(signet, fields)?;
    match agent.save(signet, "INSERT OR IGNORE INTO agents VALUES (?1, ?2, ?3, ?4, ?5, ?6)")? {
        0 => Err(AgentError::Exists(agent.name)),
        _ => Ok(agent),
    }
}

pub fn set(signet: &Signet, name: &str, fields: Fields) -> Result<Agent, AgentError> {
    let sql = "UPDATE agents SET harness = ?2, model = ?3, type = ?4, description = ?5, appendix = ?6 WHERE name = ?1";
    signet.store()?.write(|_| {
        let agent = find(signet, name)?.with(signet, fields)?;
        agent.save(signet, sql)?;
        Ok(agent)
    })
}

pub fn remove(signet: &Signet, name: &str) -> Result<(), AgentError> {
    let agent = find(signet, name)?;
    signet
        .store()?
        .db
        .execute("DELETE FROM agents WHERE name = ?", [agent.name])
        .map_err(StoreError::from)?;
    Ok(())
}

impl Agent {
    /// This agent with `fields` set and checked.
    pub fn with(self, signet: &Signet, fields: Fields) -> Result<Self, AgentError> {
        let optional = |new: Option<String>, old| {
            new.map_or(old, |new| Some(new.trim().to_owned()).filter(|it| !it.is_empty()))
        };
        let agent = Self {
            harness: signet.named_connector(&fields.harness.unwrap_or(self.harness))?.id().into(),
            model: optional(fields.model, self.model),
            kind: optional(fields.kind, self.kind),
            description: fields.description.unwrap_or(self.description),
            appendix: fields.appendix.unwrap_or(self.appendix),
            name: self.name,
        };
        let mut names = std::iter::once(&agent.name).chain(&agent.kind);
        if let Some(name) = names.find(|name| !is_plain_name(name) || text::chars(name) > NAME_LIMIT) {
            return Err(AgentError::BadName(name.clone()));
        }
        // A harness would take it for an option.
        if let Some(model) = agent.model.as_ref().filter(|model| model.starts_with('-')) {
            return Err(AgentError::BadModel(model.clone()));
        }
        let lengths =
            [("description", text::chars(&agent.description)), ("appendix", text::chars(&agent.appendix))];
        match lengths.into_iter().find(|(_, length)| *length > TEXT_LIMIT) {
            Some((field, _)) => Err(AgentError::TooLong(field)),
            None => Ok(agent),
        }
    }

    fn save(&self, signet: &Signet, sql: &str) -> Result<usize, StoreError> {
        let Self { name, harness, model, kind, description, appendix } = self;
        Ok(signet.store()?.db.execute(sql, params![name, harness, model, kind, description, appendix])?)
    }
}
