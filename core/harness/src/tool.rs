//! Tools, as models and connectors are told of them.

use serde::Serialize;

/// What a model needs to know to call a tool.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct ToolSchema {
    pub name: String,
    pub description: String,
    /// A JSON Schema of the arguments.
    pub parameters: serde_json::Value,
    /// What the system prompt says after the tool's name. A tool without it goes unmentioned there.
    #[serde(skip)]
    pub guidance: Option<String>,
}

/// What a connector knows of a tool when it installs.
#[derive(Debug, Clone, Copy)]
pub struct ToolSummary {
    pub name: &'static str,
    /// MCP calls it destructive, though the user can undo it.
    pub revises: bool,
    /// It must be guarded at least as well as the harness's shell.
    pub runs_commands: bool,
}

/// A tool for a plugin to register.
#[derive(Debug, Clone, PartialEq)]
pub struct NativeTool {
    pub schema: ToolSchema,
    pub runs_commands: bool,
}

/// How a harness treats the MCP server that it starts.
#[derive(Debug, Clone, Copy, Default)]
pub struct ToolServer {
    /// The server gets only the variables that the plugin names.
    pub has_few_variables: bool,
    /// At its exit the harness waits for the server's process group to be empty, but does not reap the server.
    pub must_leave_its_group: bool,
}
