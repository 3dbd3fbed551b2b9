//! The tools, as one table. The MCP server, the natively registered tools and the system prompt's
//! guidance all derive from it.

mod arguments;
mod knowledge;
mod memories;
mod secrets;

use arguments::{Arguments, Parameter};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::graph::GraphError;
use crate::hint::did_you_mean;
use crate::memory::MemoryError;
use crate::prompt::ToolSchema;
use crate::recall::{ModelCache, ModelSource};
use crate::secrets::SecretError;
use crate::sessions::SessionError;
use crate::store::StoreError;
use crate::{Caller, Role, Signet, briefing, text};

const TABLE: [Tool; 11] = [
    memories::SEARCH,
    knowledge::SESSION_EXPAND,
    knowledge::ENTITY_EXPAND,
    knowledge::ENTITY_SESSIONS,
    memories::STORE,
    memories::GET,
    memories::LIST,
    memories::MODIFY,
    memories::FORGET,
    secrets::LIST,
    secrets::EXEC,
];

/// In a description or a guidance, stands for how search works here.
const METHOD: &str = "{method}";

struct Tool {
    name: &'static str,
    /// Older names, which can be called but are not listed.
    aliases: &'static [&'static str],
    description: &'static str,
    /// What the system prompt says after the name.
    guidance: Option<&'static str>,
    parameters: &'static [Parameter],
    access: Access,
    handler: fn(&Call, Arguments) -> Answer,
}

/// What a tool can do, and so whether a harness should ask before it runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    /// It changes the store, in a way that can be undone.
    Write,
    /// It runs commands, so it is never approved in advance.
    Execute,
}

/// The circumstances of one call.
pub struct Call<'a> {
    pub signet: &'a Signet,
    pub caller: &'a Caller,
    pub models: &'a ModelCache,
    /// Whether the harness has cancelled the call, or gone.
    pub unwanted: &'a dyn Fn() -> bool,
}

type Answer = Result<String, ToolError>;

/// Its text is for the model, and says what to do differently.
#[derive(Debug, thiserror::Error)]
pub enum ToolError {
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Memory(#[from] MemoryError),
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error(transparent)]
    Graph(#[from] GraphError),
    #[error(transparent)]
    Secret(#[from] SecretError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// Every listed tool's name.
pub fn names() -> Vec<&'static str> {
    TABLE.iter().map(|tool| tool.name).collect()
}

/// The tools that the caller's role may have. [`briefing::tools`] applies the user's settings to them.
pub fn schemas(signet: &Signet, caller: &Caller) -> Vec<ToolSchema> {
    if caller.role > Role::Worker {
        return Vec::new();
    }
    let method = ModelSource::of(signet).method();
    let schema = |tool: &Tool| ToolSchema {
        name: tool.name.into(),
        description: tool.description.replace(METHOD, method),
        parameters: arguments::schema(tool.parameters),
        guidance: tool.guidance.map(|guidance| guidance.replace(METHOD, method)),
    };
    TABLE.iter().map(schema).collect()
}

pub fn access(name: &str) -> Option<Access> {
    find(name).map(|tool| tool.access)
}

pub fn runs_unasked(name: &str) -> bool {
    access(name).is_some_and(|access| access != Access::Execute)
}

/// Runs a tool, if this session is offered it. Both the answer and a failure are text for the model.
pub fn call(call: &Call, name: &str, arguments: Map<String, Value>) -> Result<String, String> {
    let plain = |text: String| briefing::without_control_markers(call.signet, text::quote(&text));
    run(call, name, arguments).map(plain).map_err(|error| plain(error.to_string()))
}

fn run(call: &Call, name: &str, arguments: Map<String, Value>) -> Answer {
    let offered = briefing::tools(call.signet, call.caller);
    let Some(tool) = find(name).filter(|tool| offered.iter().any(|offered| offered.name == tool.name)) else {
        let suggestion = did_you_mean(name, offered.iter().map(|tool| tool.name.as_str()));
        return Err(ToolError::Refused(format!(
            "this session has no tool `{}`{suggestion}",
            text::one_line(name, 80)
        )));
    };
    (tool.handler)(call, Arguments::checked(tool.parameters, arguments)?)
}

fn find(name: &str) -> Option<&'static Tool> {
    TABLE.iter().find(|tool| tool.name == name || tool.aliases.contains(&name))
}

fn json(answer: &impl Serialize) -> Answer {
    Ok(serde_json::to_string(answer).map_err(|error| StoreError::Io(error.into()))?)
}
