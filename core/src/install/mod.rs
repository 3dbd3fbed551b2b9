//! Installing and uninstalling. Both build a [`Plan`] without touching the disk; one applier then
//! carries it out, or a dry run prints it.

mod apply;
mod backups;
mod change;
mod connect;
mod describe;
mod document;
mod error;
mod made;
mod node;
mod plan;
mod record;

pub use change::{Change, Edit, Grant, Installation, Setup};
pub use connect::{Proposal, connected, found, install, installed_executable, uninstall};
pub use error::InstallError;
pub(crate) use node::Node;
pub use plan::Plan;
