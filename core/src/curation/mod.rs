//! What the user does to the store by hand, at the command line or in the dashboard, and what they are told of it.

mod agents;
mod erasure;
mod memories;
mod projects;

pub use agents::remove_agent;
pub use erasure::{Erased, ErasureError, SharedCopy, erase_session, purge};
pub use memories::{Remembered, Warning, edit, mark, remember};
pub use projects::{is_excluded, merge_warning};
