//! Signet's database, and the files that derive from it. It knows no configuration, hook or harness.

pub mod agents;
pub mod assertions;
mod caller;
pub mod checkouts;
pub mod database;
pub mod erasure;
mod error;
pub mod graph;
pub mod heartbeats;
mod ids;
pub mod imported;
pub mod index;
pub mod layout;
pub mod live;
pub mod memory;
pub mod project;
pub mod projects;
pub mod recovery;
mod removals;
pub mod runs;
pub mod search;
pub mod secrets;
pub mod sessions;
mod shelf;
mod sql;
mod store;
pub mod tool_calls;

pub use caller::{Caller, DEFAULT_AGENT};
pub use error::StoreError;
pub use ids::{CheckoutNumber, MemoryId, ProjectId, SessionId};
pub use layout::Layout;
pub use project::Project;
pub use removals::ForgottenProjects;
pub use shelf::View;
pub use sql::Page;
pub use store::Store;
