//! Syncing the store through a shared folder. Hooks never come here.

mod error;
mod membership;
mod run;

pub use error::SyncError;
pub use membership::{Membership, folder, join, leave, machine_lines, present_folder};
pub use run::{Wait, run};
