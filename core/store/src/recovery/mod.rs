//! Backing the store up, restoring it, and repairing it.

mod backup;
mod btree;
mod copies;
mod draft;
mod error;
mod notes;
mod pages;
mod repair;
mod replacement;
mod restore;
mod salvage;

pub use backup::back_up;
pub use copies::Copies;
pub use error::RecoveryError;
pub use repair::{Repaired, diagnose, repair};
pub use replacement::{Contents, Replaced};
pub use restore::Restore;
