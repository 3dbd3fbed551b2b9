//! What a tool is.

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use signet_store::graph::GraphError;
use signet_store::memory::MemoryError;
use signet_store::secrets::SecretError;
use signet_store::sessions::SessionError;
use signet_store::{Caller, StoreError, View};

use super::schema;
use crate::prompt::ToolSchema;
use crate::signet::Signet;

/// In a description or a guidance, stands for how search works here.
const METHOD: &str = "{method}";

/// A tool's arguments, which know how to carry it out. Their doc comments are what the model is shown.
pub(super) trait Arguments: DeserializeOwned + JsonSchema {
    fn run(self, call: &Call) -> Answer;
}

pub struct Tool {
    pub name: &'static str,
    pub access: Access,
    /// It starts an agent, so only a lead has it, and only while there are agents.
    pub dispatches: bool,
    description: &'static str,
    /// What the system prompt says after the name.
    guidance: Option<&'static str>,
    parameters: fn() -> Value,
    run: fn(&Call, Map<String, Value>) -> Answer,
}

impl Tool {
    pub(super) const fn new<A: Arguments>(
        name: &'static str,
        access: Access,
        description: &'static str,
    ) -> Self {
        Self {
            name,
            access,
            dispatches: false,
            description,
            guidance: None,
            parameters: schema::listed::<A>,
            run: run::<A>,
        }
    }

    /// Has the system prompt mention the tool.
    pub(super) const fn guided(self, guidance: &'static str) -> Self {
        Self { guidance: Some(guidance), ..self }
    }

    pub(super) const fn dispatching(self) -> Self {
        Self { dispatches: true, ..self }
    }

    /// `method` is what search goes by here.
    pub fn schema(&self, method: &str) -> ToolSchema {
        ToolSchema {
            name: self.name.into(),
            description: self.description.replace(METHOD, method),
            parameters: (self.parameters)(),
            guidance: self.guidance(method),
        }
    }

    pub fn guidance(&self, method: &str) -> Option<String> {
        self.guidance.map(|guidance| guidance.replace(METHOD, method))
    }

    pub fn runs_commands(&self) -> bool {
        self.access == Access::Execute
    }

    pub(super) fn run(&self, call: &Call, arguments: Map<String, Value>) -> Answer {
        (self.run)(call, arguments)
    }
}

fn run<A: Arguments>(call: &Call, given: Map<String, Value>) -> Answer {
    schema::read::<A>(given).map_err(ToolError::Refused)?.run(call)
}

/// What a tool can do, and so whether a harness should ask before it runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    /// It adds to the store.
    Write,
    /// It replaces or takes away what was stored, in a way that the user can undo.
    Revise,
    /// It runs commands, so it is never approved in advance.
    Execute,
}

/// The circumstances of one call.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub signet: &'a Signet,
    pub caller: &'a Caller,
    /// Whether the harness has cancelled the call, or gone.
    pub unwanted: &'a dyn Fn() -> bool,
}

impl Call<'_> {
    /// The session's project and the global rows, or with `all_projects` everything that its agent may see.
    pub(super) fn view(&self, all_projects: bool) -> View {
        if all_projects { View::of_all_projects(self.caller) } else { View::of(self.caller) }
    }
}

pub(super) type Answer = Result<String, ToolError>;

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

pub(super) fn as_json(answer: &impl Serialize) -> Answer {
    Ok(serde_json::to_string(answer).map_err(|error| StoreError::Io(error.into()))?)
}
