//! The assembly engine.

mod tools;

pub use tools::ToolSchema;
