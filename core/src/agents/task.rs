//! The prompt of a dispatched task.

use signet_harness::hint::Hint;

use super::Agent;
use crate::prompt::{Template, TooLong};
use crate::workspace::Workspace;
use crate::workspace::skills::{self, SkillError};

const APPENDIX_HEADING: &str = "## Agent-specific guidance";

#[derive(Debug, Clone)]
pub enum Task {
    Text(String),
    /// Of two values with one name, the later is used.
    Skill {
        name: String,
        values: Vec<(String, String)>,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum TaskError {
    #[error("the skill `{skill}` needs a value for `{name}`")]
    MissingValue { skill: String, name: String },
    #[error("the skill `{0}` cannot be filled in: {TooLong}")]
    TooLong(String),
    #[error("the task is empty")]
    Empty,
    #[error(transparent)]
    Skill(#[from] SkillError),
}

impl Hint for TaskError {
    fn hint(&self) -> Option<String> {
        match self {
            Self::MissingValue { name, .. } => Some(format!("add `--var {name}=VALUE`")),
            Self::TooLong(_) => Some("put a long value in a file, and pass its path".into()),
            Self::Empty => Some("say what the agent should do".into()),
            Self::Skill(error) => error.hint(),
        }
    }
}

impl Task {
    /// Skills are shared with other tools, whose variables are often in capitals.
    pub fn is_variable(name: &str) -> bool {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    }

    /// The task, then the agent's appendix as plain text.
    pub fn prompt(&self, workspace: &Workspace, agent: &Agent) -> Result<String, TaskError> {
        let task = match self {
            Self::Text(text) => text.clone(),
            Self::Skill { name: skill, values } => {
                let template = Template::parse_with(skills::body(workspace, skill)?, Self::is_variable);
                let value_of = |name: &str| match values.iter().rfind(|(given, _)| given == name) {
                    Some((_, value)) => Ok(value.as_str()),
                    None => Err(TaskError::MissingValue { skill: skill.clone(), name: name.into() }),
                };
                if template.size_of_values(value_of)? > Template::VALUE_LIMIT {
                    return Err(TaskError::TooLong(skill.clone()));
                }
                template.render(value_of)?
            }
        };
        match agent.appendix.trim() {
            _ if task.trim().is_empty() => Err(TaskError::Empty),
            "" => Ok(task),
            appendix => Ok(format!("{}\n\n{APPENDIX_HEADING}\n\n{appendix}", task.trim_end())),
        }
    }
}
