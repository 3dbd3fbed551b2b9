//! Tools as the model is told of them.

use serde::Serialize;

/// What a model needs to know to call a tool.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ToolSchema {
    pub name: String,
    pub description: String,
    /// A JSON Schema of the arguments.
    pub parameters: serde_json::Value,
    /// What the system prompt says after the tool's name. A tool without it goes unmentioned there.
    #[serde(skip)]
    pub guidance: Option<String>,
}
