//! Installing and uninstalling. Both build a [`Plan`] without touching the disk; one applier then
//! carries it out, or a dry run prints it.

mod apply;
mod backups;
mod connect;
mod describe;
mod document;
mod made;
mod node;
mod plan;
mod record;

pub(crate) use connect::own_workspaces;
pub use connect::{Grants, Proposal, connected, found, installed_executable};
pub(crate) use connect::{connect, disconnect};
pub(crate) use node::Node;
pub use plan::Plan;
