//! Installing and uninstalling. Both build a [`Plan`] without touching the disk; one applier then
//! carries it out, or a dry run prints it.

mod adoption;
mod apply;
mod backups;
mod connect;
mod describe;
mod document;
pub mod executable;
mod made;
mod node;
mod plan;
mod read_only;
mod record;

pub(crate) use adoption::{adopt, is_adopted, release_if_broken};
pub(crate) use backups::first_backup;
pub use connect::{Grants, Proposal, connected, found, installed_executable, remove_unused_executable};
pub(crate) use connect::{check_record, connect, disconnect, own_workspaces, replaced_links, stray_entries};
pub(crate) use node::Node;
pub use plan::Plan;
