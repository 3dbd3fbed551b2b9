//! The folder that holds a user's identity, configuration and store.

mod drafts;
mod identity;
mod paths;
pub mod skills;

pub use drafts::Drafts;
pub use identity::IdentityFile;
pub use paths::{Workspace, is_plain_name};
